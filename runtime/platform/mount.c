#include "platform/mount.h"

#include "platform/disk.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

// Static, as the file system that it adds to is.
static struct {
    char folder[SN_PATH_SIZE];  // empty if nothing is mounted
    char changes[SN_PATH_SIZE]; // empty until something changes
    sn_mounted_file *files;
    size_t count;
} mount;

static int compare_paths(const void *a, const void *b)
{
    return strcmp(((const sn_mounted_file *)a)->path, ((const sn_mounted_file *)b)->path);
}

void sn_mount(const char *folder, sn_mounted_file *files, size_t count)
{
    if (count > 0)
        qsort(files, count, sizeof *files, compare_paths);
    snprintf(mount.folder, sizeof mount.folder, "%s", folder);
    mount.files = files;
    mount.count = count;
}

void sn_unmount(void)
{
    mount.folder[0] = '\0';
    if (mount.changes[0])
        sn_temporary_folder_remove(mount.changes);
    memset(&mount, 0, sizeof mount);
}

// The rest of the path after the mount's folder, or NULL if it is not inside that.
static const char *within_mount(const char *path)
{
    if (!mount.folder[0] || !sn_path_is_inside(path, mount.folder))
        return NULL;
    path += strlen(mount.folder);
    return path + (*path == '/');
}

// A game that was made on Windows or macOS may spell a name in another case than its file has.
static sn_mounted_file *find_file(const char *name)
{
    sn_mounted_file wanted = {.path = name};
    sn_mounted_file *found =
        mount.count > 0 ? bsearch(&wanted, mount.files, mount.count, sizeof wanted, compare_paths) : NULL;
    for (size_t i = 0; !found && i < mount.count; i++)
        if (strcasecmp(mount.files[i].path, name) == 0)
            found = &mount.files[i];
    return found;
}

// What follows the folder in a file's path, or NULL if the file is not below it.
static const char *below(const char *folder, const sn_mounted_file *file)
{
    size_t length = strlen(folder);
    if (length == 0)
        return file->path;
    return strncasecmp(file->path, folder, length) == 0 && file->path[length] == '/' ? file->path + length + 1
                                                                                     : NULL;
}

static bool is_folder(const char *name)
{
    for (size_t i = 0; i < mount.count; i++)
        if (below(name, &mount.files[i]))
            return true;
    return name[0] == '\0';
}

void sn_mount_find(const char *path, sn_place *place)
{
    const char *name = within_mount(path);
    const sn_mounted_file *file = name ? find_file(name) : NULL;
    place->file = file && !file->has_moved ? file : NULL;
    place->is_mounted_folder = name && !file && is_folder(name);
    place->on_disk[0] = '\0';
    if (!name && strlen(path) < sizeof place->on_disk)
        memcpy(place->on_disk, path, strlen(path) + 1);
    else if (name && mount.changes[0])
        sn_path_join(place->on_disk, mount.changes, file ? file->path : name, NULL);
}

bool sn_mount_prepare_change(const char *path, char on_disk[SN_PATH_SIZE])
{
    const char *name = within_mount(path);
    if (name && !mount.changes[0] && !sn_temporary_folder_create(mount.changes, NULL)) {
        mount.changes[0] = '\0';
        return false;
    }
    sn_place place;
    sn_mount_find(path, &place);
    memcpy(on_disk, place.on_disk, SN_PATH_SIZE);
    if (!name)
        return true;

    char folder[SN_PATH_SIZE];
    sn_path_folder(folder, name);
    bool needs_folder = is_folder(folder);
    sn_path_folder(folder, on_disk);
    if (needs_folder && !sn_folder_create(folder, NULL))
        return false;
    if (place.is_mounted_folder) {
        errno = EISDIR;
        return false;
    }
    if (place.file && !sn_disk_write_successor(on_disk, on_disk, place.file->bytes, place.file->size))
        return false;
    if (place.file)
        find_file(name)->has_moved = true;
    return true;
}

void sn_mount_list(const char *path, void (*visit)(void *user, const char *name), void *user)
{
    char name[SN_PATH_SIZE], last[SN_PATH_SIZE] = "";
    for (size_t i = 0; i < mount.count; i++) {
        const char *rest = below(within_mount(path), &mount.files[i]);
        if (!rest)
            continue;
        snprintf(name, sizeof name, "%.*s", (int)strcspn(rest, "/"), rest);
        if (strcmp(name, last) != 0)
            visit(user, name);
        memcpy(last, name, strlen(name) + 1);
    }
}
