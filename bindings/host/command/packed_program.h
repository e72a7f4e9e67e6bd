// A pack as one executable file: a runtime, and then a game.
#pragma once

#include "core/bytes.h"
#include "platform/file.h"

// The two functions of a pack_target.
bool packed_program_check_output(const char *path, sn_error *error);
bool packed_program_write(const char *runtime, const sn_writer *archive, const char *path, size_t *size,
                          sn_error *error);

// What a program for Linux runs on, such as "ARM64". Empty for any other file.
const char *packed_program_processor(const char *path);

// Whether the running program was made by `sinew pack`, even if the game has since been cut off it.
bool packed_program_is_self(const char *program);

// Whether it was built from the same source as this program.
bool packed_program_has_stamp(const sn_bytes *program);
