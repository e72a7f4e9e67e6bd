// The game that `sinew pack` appends to a copy of the executable.
#pragma once

#include "core/bytes.h"
#include "platform/file.h"

#define PACK_MAX_SIZE ((size_t)4 << 30)

enum { PACK_VERSION = 1, PACK_NAME_SIZE = 256 };

// A pack is the executable, then the archive, then a trailer. The archive holds the game's name, the path of
// its main file, and each file's path and bytes, all preceded by their sizes.
void pack_begin(sn_writer *archive, const char *name, const char *main_file);
void pack_add_file(sn_writer *archive, const char *path, const void *bytes, size_t size);
void pack_append(sn_writer *executable, const sn_writer *archive);

// Whether a program ends in a pack's trailer.
bool pack_is_present(const char *program);

typedef struct pack_contents {
    char name[PACK_NAME_SIZE];
    char main_file[SN_PATH_SIZE]; // where it was written
} pack_contents;

// Writes the files of a packed executable, whose bytes are untrusted, into an absolute folder.
bool pack_unpack(sn_reader executable, const char *folder, pack_contents *contents, sn_error *error);
