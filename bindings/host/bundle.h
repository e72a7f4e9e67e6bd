// Writes out the files that travel inside the executable.
#pragma once

#include "core/embedded.h"
#include "platform/file.h"

extern const sn_embedded_file sn_embedded_scripts[], sn_embedded_demos[], sn_embedded_licences[];

// Writes a new file, and the folders above it. A name that leads out of `folder` is refused.
bool bundle_write_file(const char *folder, const char *name, const void *bytes, size_t size, sn_error *error);

// Writes the files whose path starts with `prefix` into a folder, without the prefix.
bool bundle_write_embedded(const sn_embedded_file *files, const char *prefix, const char *folder,
                           sn_error *error);

// Deletes what bundle_write_embedded would write, and the folders that this leaves empty.
void bundle_remove_embedded(const sn_embedded_file *files, const char *prefix, const char *folder);

// Makes a folder to start a game in, or fails if the path holds anything already.
bool bundle_make_empty_folder(const char *folder, sn_error *error);
