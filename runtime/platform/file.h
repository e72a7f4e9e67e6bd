// Whole files and their paths. Paths are UTF-8 with forward slashes.
#pragma once

#include <stddef.h>
#include <stdint.h>

#include <sinew/core/error.h>

#define SN_PATH_SIZE 4096

// Owned by the caller, and followed by a zero byte that `size` leaves out.
typedef struct sn_bytes {
    unsigned char *data;
    size_t size;
} sn_bytes;

void sn_bytes_free(sn_bytes *bytes);

typedef enum sn_file_kind { SN_FILE_MISSING, SN_FILE_REGULAR, SN_FILE_FOLDER, SN_FILE_OTHER } sn_file_kind;

sn_file_kind sn_file_kind_of(const char *path);

// A number that changes when the file is written or replaced. 0 if there is no such file.
uint64_t sn_file_stamp(const char *path);

// Refuses anything but a regular file of at most `size_limit` bytes. The error does not repeat the path, so
// that the caller can name the file as the user did; for a missing one it suggests a similar name.
bool sn_file_read(const char *path, size_t size_limit, sn_bytes *bytes, sn_error *error);

// Replaces the file in one step: after a failure or a crash, what was there before is still whole.
bool sn_file_write(const char *path, const void *data, size_t size, sn_error *error);

// Makes the folder and any that it is inside.
bool sn_folder_create(const char *path, sn_error *error);

// Calls `visit` with each name in a folder but "." and "..", in byte order.
bool sn_folder_list(const char *path, void (*visit)(void *user, const char *name), void *user,
                    sn_error *error);

// Joins a path to a folder, unless it is absolute. Backslashes become slashes, and "." and ".." are resolved.
bool sn_path_join(char out[SN_PATH_SIZE], const char *folder, const char *path, sn_error *error);
// Resolves a path against the current folder.
bool sn_path_absolute(char out[SN_PATH_SIZE], const char *path, sn_error *error);
// The absolute path with its symbolic links followed. False if there is no such file.
bool sn_path_follow_links(char out[SN_PATH_SIZE], const char *path);
// The first of PATH + SUFFIX, PATH + SUFFIX + "2" and so on that names no file.
void sn_path_unused(char out[SN_PATH_SIZE], const char *path, const char *suffix);
// Everything before the last slash; "." if there is none.
void sn_path_folder(char out[SN_PATH_SIZE], const char *path);
// Everything after the last slash.
const char *sn_path_name(const char *path);
// Whether the path ends in an extension such as ".glb", in either case.
bool sn_path_has_extension(const char *path, const char *extension);
// Whether a path is the folder or below it. Both are absolute and resolved.
bool sn_path_is_inside(const char *path, const char *folder);
