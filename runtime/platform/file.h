// Whole files and folders.
#pragma once

#include "platform/path.h"

#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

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

// Replaces the file in one step, keeping its permissions: after a failure or a crash, what was there before
// is still whole. It removes what a killed writer of the same file has left.
bool sn_file_write(const char *path, const void *data, size_t size, sn_error *error);

bool sn_file_make_executable(const char *path, sn_error *error);

// fopen, rename and remove, the same on every system and inside a mounted folder. On failure they set errno.
FILE *sn_file_open(const char *path, const char *mode);
bool sn_file_rename(const char *from, const char *to);
bool sn_file_remove(const char *path);

// A new file with no name, to write and read, which ends when it is closed. NULL, with errno set, on failure.
FILE *sn_temporary_stream(void);

// Makes the folder and any that it is inside.
bool sn_folder_create(const char *path, sn_error *error);

// Calls `visit` with each name in a folder but "." and "..", in byte order.
bool sn_folder_list(const char *path, void (*visit)(void *user, const char *name), void *user,
                    sn_error *error);

// Makes a new, empty folder that only this user can enter.
bool sn_temporary_folder_create(char out[SN_PATH_SIZE], sn_error *error);

// Deletes it with all that it holds. Links are deleted, never followed.
void sn_temporary_folder_remove(const char *path);
