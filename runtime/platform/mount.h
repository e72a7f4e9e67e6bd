// A folder whose files are in memory, such as those of a packed game. Everything in platform/file.h sees it.
//
// A file that is written, renamed or deleted there first moves to a temporary folder, which is made only then
// and goes with the mount. A process has one mount, and uses it from one thread.
#pragma once

#include "platform/file.h"

typedef struct sn_mounted_file {
    const char *path; // within the folder, resolved
    const void *bytes;
    size_t size;
    bool has_moved; // the mount sets this
} sn_mounted_file;

// The folder is absolute and resolved. The files are sorted, and must outlive the mount.
void sn_mount(const char *folder, sn_mounted_file *files, size_t count);
void sn_unmount(void);

// Where a path leads: to a mounted file, to a mounted folder, or else to `on_disk`.
typedef struct sn_place {
    const sn_mounted_file *file;
    bool is_mounted_folder;
    char on_disk[SN_PATH_SIZE]; // empty, which no file is called, for a missing one inside the mount
} sn_place;

void sn_mount_find(const char *path, sn_place *place);

// The path on disk at which to change a file. False, with errno set, if it could not be moved there.
bool sn_mount_prepare_change(const char *path, char on_disk[SN_PATH_SIZE]);

// Calls `visit` with each name in a mounted folder, as it was when it was mounted.
void sn_mount_list(const char *path, void (*visit)(void *user, const char *name), void *user);
