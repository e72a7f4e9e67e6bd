// A pack as a folder for a web server: the runtime's files, and the game in game.pack.
#pragma once

#include "core/bytes.h"
#include "platform/file.h"

// The two functions of a pack_target. `runtime` is the path of sinew.wasm.
bool packed_page_check_output(const char *path, sn_error *error);
bool packed_page_write(const char *runtime, const sn_writer *archive, const char *path, size_t *size,
                       sn_error *error);

// Whether `path` is such a folder.
bool packed_page_is_present(const char *path);
