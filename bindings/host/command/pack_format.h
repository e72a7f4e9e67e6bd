// The game that `sinew pack` appends to a copy of the executable.
#pragma once

#include "core/bytes.h"
#include "platform/mount.h"

#define PACK_MAX_SIZE ((size_t)UINT32_MAX - 1)

enum { PACK_VERSION = 2, PACK_NAME_SIZE = 256 };

// A pack is the executable, then the archive, then a trailer. The archive holds the game's name, the path of
// its main file, and each file's path and bytes, all preceded by their sizes. Since version 2, a path
// that ends in a slash is a folder with no files.
void pack_begin(sn_writer *archive, const char *name, const char *main_file);
void pack_add_file(sn_writer *archive, const char *path, const void *bytes, size_t size);
void pack_add_empty_folder(sn_writer *archive, const char *path);
void pack_append(sn_writer *executable, const sn_writer *archive);

// Whether a program ends in a pack's trailer.
bool pack_is_present(const char *program);

typedef struct pack_contents {
    char name[PACK_NAME_SIZE];
    char main_file[SN_PATH_SIZE];
    sn_mounted_file
        *files; // their bytes are still the executable's, and no path leads out of the game's folder
    size_t file_count;
} pack_contents;

// Lists the files of a packed executable, whose bytes are untrusted. Free the contents whatever the result.
bool pack_read(sn_reader executable, pack_contents *contents, sn_error *error);
void pack_contents_free(pack_contents *contents);
