#include "host/bundle.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

bool bundle_write_file(const char *folder, const char *name, const void *bytes, size_t size, sn_error *error)
{
    char root[SN_PATH_SIZE], path[SN_PATH_SIZE], parent[SN_PATH_SIZE];
    if (!sn_path_absolute(root, folder, error) || !sn_path_join(path, root, name, error))
        return false;
    if (!sn_path_is_inside(path, root) || strcmp(path, root) == 0)
        return sn_fail(error, "\"%s\" is not a file inside the game's folder", name);
    sn_path_folder(parent, path);
    if (!sn_folder_create(parent, error))
        return sn_fail_within(error, "%s", parent);

    if (sn_file_kind_of(path) != SN_FILE_MISSING)
        return sn_fail(error, "cannot write %s: it exists already", path);

    // Nothing is being replaced, so this need not wait for the disk.
    FILE *file = sn_file_open(path, "wb");
    bool written = file && fwrite(bytes, 1, size, file) == size;
    if (file && fclose(file) != 0)
        written = false;
    return written || sn_fail(error, "cannot write %s: %s", path, strerror(errno));
}

bool bundle_write_embedded(const sn_embedded_file *files, const char *prefix, const char *folder,
                           sn_error *error)
{
    size_t length = strlen(prefix);
    for (; files->path; files++)
        if (strncmp(files->path, prefix, length) == 0 &&
            !bundle_write_file(folder, files->path + length, files->bytes, files->size, error))
            return false;
    return true;
}

void bundle_remove_embedded(const sn_embedded_file *files, const char *prefix, const char *folder)
{
    char root[SN_PATH_SIZE], path[SN_PATH_SIZE];
    size_t length = strlen(prefix);
    for (bool is_known = sn_path_absolute(root, folder, NULL); is_known && files->path; files++) {
        if (strncmp(files->path, prefix, length) != 0 ||
            !sn_path_join(path, root, files->path + length, NULL))
            continue;
        for (; strlen(path) > strlen(root); *strrchr(path, '/') = '\0')
            sn_file_remove(path);
    }
}

static void count_name(void *count, const char *name)
{
    // A fresh repository is as good as an empty folder.
    *(int *)count += strcmp(name, ".git") != 0;
}

bool bundle_make_empty_folder(const char *folder, sn_error *error)
{
    int count = 0;
    sn_file_kind kind = sn_file_kind_of(folder);
    if (kind == SN_FILE_MISSING)
        return sn_folder_create(folder, error) || sn_fail_within(error, "%s", folder);
    if (kind != SN_FILE_FOLDER)
        return sn_fail(error, "%s exists already, and is not a folder", folder);
    if (!sn_folder_list(folder, count_name, &count, error))
        return sn_fail_within(error, "%s", folder);
    return count == 0 || sn_fail(error, "%s exists and is not empty: choose a new folder", folder);
}
