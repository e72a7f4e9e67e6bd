// Files compiled into the program by the CMake function sinew_embed.
#pragma once

#include <stddef.h>

typedef struct sn_embedded_file {
    const char *path;  // with forward slashes
    const char *bytes; // followed by a zero byte
    size_t size;
} sn_embedded_file;

// A list is sorted by path, and ends with a NULL path. Returns NULL if the file is not in it.
const sn_embedded_file *sn_embedded_find(const sn_embedded_file *list, const char *path);
