#include "platform/mount.h"

#include "platform/descriptor.h"
#include "platform/scratch_file.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

typedef struct written_file {
    struct written_file *next;
    FILE *holder;
    char name[SN_PATH_SIZE], on_disk[SN_PATH_SIZE];
} written_file;

// Static, as the file system that it adds to is.
static struct {
    char folder[SN_PATH_SIZE]; // empty if nothing is mounted
    written_file *written;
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

static void remove_written(written_file **link)
{
    written_file *file = *link;
    *link = file->next;
    sn_scratch_file_destroy(file->holder, file->on_disk);
    free(file);
}

void sn_unmount(void)
{
    while (mount.written)
        remove_written(&mount.written);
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
        if (sn_path_equals_any_case(mount.files[i].path, name))
            found = &mount.files[i];
    return found;
}

// What follows the folder in a file's path, or NULL if the file is not below it.
static const char *below(const char *folder, const sn_mounted_file *file)
{
    if (!folder[0])
        return file->path;
    const char *rest = sn_path_after_any_case(file->path, folder);
    return rest && *rest == '/' ? rest + 1 : NULL;
}

static bool is_folder(const char *name)
{
    for (size_t i = 0; i < mount.count; i++)
        if (below(name, &mount.files[i]))
            return true;
    return name[0] == '\0';
}

// The link to it, which is NULL if there is none.
static written_file **find_written(const char *name)
{
    const sn_mounted_file *file = find_file(name);
    written_file **link = &mount.written;
    while (*link && strcmp((*link)->name, file ? file->path : name) != 0)
        link = &(*link)->next;
    return link;
}

void sn_mount_find(const char *path, sn_place *place)
{
    const char *name = within_mount(path);
    const sn_mounted_file *file = name ? find_file(name) : NULL;
    const written_file *written = name ? *find_written(name) : NULL;
    place->file = file && !file->is_gone ? file : NULL;
    place->is_inside = name != NULL;
    place->is_mounted_folder = name && !file && is_folder(name);
    const char *on_disk = written ? written->on_disk : name || strlen(path) >= SN_PATH_SIZE ? "" : path;
    memcpy(place->on_disk, on_disk, strlen(on_disk) + 1);
}

static bool fail_with(int cause)
{
    errno = cause;
    return false;
}

static bool add_written(const char *name, bool may_be_new)
{
    char folder[SN_PATH_SIZE];
    snprintf(folder, sizeof folder, "%.*s", strchr(name, '/') ? (int)(strrchr(name, '/') - name) : 0, name);
    sn_mounted_file *file = find_file(name);
    bool exists = file && !file->is_gone;
    if (!file && is_folder(name))
        return fail_with(EISDIR);
    if (!exists && !(may_be_new && is_folder(folder)))
        return fail_with(ENOENT);
    written_file *fresh = calloc(1, sizeof *fresh);
    if (!fresh || !(fresh->holder = sn_scratch_file_create(fresh->on_disk))) {
        free(fresh);
        return false;
    }
    snprintf(fresh->name, sizeof fresh->name, "%s", file ? file->path : name);
    fresh->next = mount.written;
    mount.written = fresh;
    if (exists && !sn_descriptor_write(fileno(fresh->holder), file->bytes, file->size)) {
        remove_written(&mount.written);
        return fail_with(ENOSPC);
    }
    if (file)
        file->is_gone = true;
    return true;
}

FILE *sn_mount_open_to_write(const char *path, const char *mode)
{
    const char *name = within_mount(path);
    const written_file *written = *find_written(name);
    if (!written && add_written(name, mode[0] != 'r'))
        written = mount.written;
    return written ? sn_scratch_file_open(written->on_disk, mode) : NULL;
}

bool sn_mount_remove(const char *path)
{
    const char *name = within_mount(path);
    sn_mounted_file *file = find_file(name);
    written_file **link = find_written(name);
    if (*link)
        remove_written(link);
    else if (file && !file->is_gone)
        file->is_gone = true;
    else
        return fail_with(!file && is_folder(name) ? ENOTEMPTY : ENOENT);
    return true;
}

void sn_mount_list(const char *path, void (*visit)(void *user, const char *name), void *user)
{
    char name[SN_PATH_SIZE], last[SN_PATH_SIZE] = "";
    for (size_t i = 0; i < mount.count; i++) {
        const char *rest = below(within_mount(path), &mount.files[i]);
        if (!rest || !*rest)
            continue;
        snprintf(name, sizeof name, "%.*s", (int)strcspn(rest, "/"), rest);
        if (strcmp(name, last) != 0)
            visit(user, name);
        memcpy(last, name, strlen(name) + 1);
    }
}
