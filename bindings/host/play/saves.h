// Saved games on disk. A file is a magic word, a version, a hash and the bytes of one table.
#pragma once

#include "core/bytes.h"
#include "platform/file.h"

enum { SAVE_VERSION = 1, SAVE_MAX_NAME_LENGTH = 100, SAVE_MAX_SIZE = 64 << 20 };

// Refuses a name that could not be one file's within a folder, on any system.
bool saves_check_name(const char *name, sn_error *error);

// Where a game keeps the save of this name.
bool saves_path(char out[SN_PATH_SIZE], const char *identity, const char *name, sn_error *error);

// Finds the table's bytes within a file's, which are untrusted.
bool saves_unwrap(sn_reader file, sn_reader *table, sn_error *error);

// Reads a save that exists. On success `table` points into `file`, which the caller frees.
bool saves_read(const char *path, sn_bytes *file, sn_reader *table, sn_error *error);

// Replaces the save in one step. A file there that cannot be read is first set aside under another name.
bool saves_write(const char *path, sn_reader table, sn_error *error);
