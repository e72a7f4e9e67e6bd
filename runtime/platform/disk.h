// What each system does for platform/file.h. These see only the disk, not a mounted folder, and say why
// they failed in errno.
#pragma once

#include "platform/file.h"

typedef struct sn_disk_status {
    sn_file_kind kind;
    uint64_t size;
    uint64_t stamp; // as sn_file_stamp
} sn_disk_status;

sn_disk_status sn_disk_status_of(const char *path);

// Returns a descriptor, or -1. It never waits, as opening a pipe would for a writer.
int sn_disk_open_to_read(const char *path);

// Writes a new file that is to replace `replaced`, with that one's permissions, and waits for the disk.
bool sn_disk_write_successor(const char *path, const char *replaced, const void *data, size_t size);

// Whether it is certain that no process has this id, which is above 0.
bool sn_disk_writer_has_ended(int process);

bool sn_disk_make_folder(const char *path);

// Replaces `to` in one step if it exists.
bool sn_disk_rename(const char *from, const char *to);

// A file, a link or an empty folder.
bool sn_disk_remove(const char *path);

// The whole of a file that is not empty, read as it is touched. NULL on failure.
const void *sn_disk_map(const char *path, size_t size);
void sn_disk_unmap(const void *bytes, size_t size);

// A stream that reads those bytes, which must outlive it.
FILE *sn_disk_stream_of(const void *bytes, size_t size);

// The capital of a character below U+10000, whatever the user's language. Call it from one thread.
uint32_t sn_disk_upper_case(uint32_t character);
