// A folder whose files are in memory, such as those of a packed game. Everything in platform/file.h sees it.
//
// A file that is written there first moves to a scratch file, which goes with the mount. A process has one
// mount, and uses it from one thread.
#pragma once

#include "platform/file.h"

typedef struct sn_mounted_file {
    const char *path; // within the folder, resolved; one that ends in a slash is a folder
    const void *bytes;
    size_t size;
    bool is_gone; // the mount sets this, once it has been written or deleted
} sn_mounted_file;

// The folder is absolute and resolved. The files are sorted, and must outlive the mount.
void sn_mount(const char *folder, sn_mounted_file *files, size_t count);
void sn_unmount(void);

// Where a path leads: to a mounted file, to a mounted folder, or else to `on_disk`.
typedef struct sn_place {
    const sn_mounted_file *file;
    bool is_inside, is_mounted_folder; // on disk, what is inside the mount is a scratch file
    char on_disk[SN_PATH_SIZE];        // empty, which no file is called, for a missing one inside the mount
} sn_place;

void sn_mount_find(const char *path, sn_place *place);

// These take a path inside the mount, and set errno on failure. A missing file is made, unless the mode is
// "r+".
FILE *sn_mount_open_to_write(const char *path, const char *mode);
bool sn_mount_remove(const char *path);

// Calls `visit` with each name in a mounted folder, as it was when it was mounted.
void sn_mount_list(const char *path, void (*visit)(void *user, const char *name), void *user);
