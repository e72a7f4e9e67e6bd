#include "platform/file.h"

#include "platform/disk.h"
#include "platform/mount.h"

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

// A name in a folder. Windows allows 255 characters, each of up to three bytes.
typedef struct entry_name {
    char text[768];
} entry_name;

bool sn_folder_create(const char *path, sn_error *error)
{
    char folder[SN_PATH_SIZE], parent[SN_PATH_SIZE];
    if (!sn_path_join(folder, "", path, error))
        return false;
    // Each turn makes the outermost folder that is missing.
    while (sn_disk_status_of(folder).kind != SN_FILE_FOLDER) {
        char missing[SN_PATH_SIZE];
        memcpy(missing, folder, sizeof missing);
        for (sn_path_folder(parent, missing);
             sn_disk_status_of(parent).kind != SN_FILE_FOLDER && strcmp(parent, missing) != 0;
             sn_path_folder(parent, missing))
            memcpy(missing, parent, sizeof missing);
        int failure = sn_disk_make_folder(missing) ? ENOTDIR : errno;
        if (sn_disk_status_of(missing).kind != SN_FILE_FOLDER)
            return sn_fail(error, "cannot make the folder %s: %s", missing, strerror(failure));
    }
    return true;
}

static int compare_names(const void *a, const void *b)
{
    return strcmp(((const entry_name *)a)->text, ((const entry_name *)b)->text);
}

static bool read_names(DIR *folder, entry_name **names, size_t *count)
{
    size_t capacity = 0;
    for (const struct dirent *entry; (entry = readdir(folder));) {
        if (strcmp(entry->d_name, ".") == 0 || strcmp(entry->d_name, "..") == 0)
            continue;
        if (*count == capacity) {
            capacity = 2 * capacity + 16;
            entry_name *grown = realloc(*names, capacity * sizeof *grown);
            if (!grown)
                return false;
            *names = grown;
        }
        snprintf((*names)[(*count)++].text, sizeof(entry_name), "%s", entry->d_name);
    }
    return true;
}

bool sn_folder_list(const char *path, void (*visit)(void *user, const char *name), void *user,
                    sn_error *error)
{
    sn_place place;
    sn_mount_find(path, &place);
    if (place.is_mounted_folder) {
        sn_mount_list(path, visit, user);
        return true;
    }
    DIR *folder = opendir(place.on_disk);
    if (!folder)
        return sn_fail(error, "%s", strerror(errno));
    entry_name *names = NULL;
    size_t count = 0;
    bool listed = read_names(folder, &names, &count) || sn_fail(error, "out of memory");
    closedir(folder);
    if (count > 0)
        qsort(names, count, sizeof *names, compare_names);
    for (size_t i = 0; listed && i < count; i++)
        visit(user, names[i].text);
    free(names);
    return listed;
}

static void remove_entry(void *folder, const char *name)
{
    char path[SN_PATH_SIZE];
    if (snprintf(path, sizeof path, "%s/%s", (const char *)folder, name) < SN_PATH_SIZE)
        sn_temporary_folder_remove(path);
}

// A link goes at the first try, so only a real folder is entered.
void sn_temporary_folder_remove(const char *path)
{
    if (sn_disk_remove(path) || (errno != ENOTEMPTY && errno != EEXIST))
        return;
    sn_folder_list(path, remove_entry, (void *)path, NULL);
    sn_disk_remove(path);
}
