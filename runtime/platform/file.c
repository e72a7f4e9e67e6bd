#include "platform/file.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/hash.h"
#include "core/hint.h"

// A name further off than two typing mistakes is more likely another file than the one that was meant.
enum { NEAR_NAME_DISTANCE = 8 };

void sn_bytes_free(sn_bytes *bytes)
{
    free(bytes->data);
    *bytes = (sn_bytes){0};
}

sn_file_kind sn_file_kind_of(const char *path)
{
    struct stat status;
    if (stat(path, &status) != 0)
        return SN_FILE_MISSING;
    if (S_ISREG(status.st_mode))
        return SN_FILE_REGULAR;
    return S_ISDIR(status.st_mode) ? SN_FILE_FOLDER : SN_FILE_OTHER;
}

uint64_t sn_file_stamp(const char *path)
{
    struct stat status;
    if (stat(path, &status) != 0)
        return 0;
    int64_t fields[] = {(int64_t)status.st_ino, status.st_size,        status.st_mtim.tv_sec,
                        status.st_mtim.tv_nsec, status.st_ctim.tv_sec, status.st_ctim.tv_nsec};
    return SN_HASH_VALUE(0, fields) | 1;
}

typedef struct name_search {
    sn_hint hint;
    char nearest[256];
} name_search;

static void offer_name(void *user, const char *name)
{
    name_search *search = user;
    sn_hint_offer(&search->hint, name);
    if (search->hint.nearest == name) {
        snprintf(search->nearest, sizeof search->nearest, "%s", name);
        search->hint.nearest = search->nearest;
    }
}

// Looks for a near miss of the first part of the path that does not exist.
static bool fail_missing(const char *path, sn_error *error)
{
    char missing[SN_PATH_SIZE], folder[SN_PATH_SIZE];
    snprintf(missing, sizeof missing, "%s", path);
    for (sn_path_folder(folder, missing);
         sn_file_kind_of(folder) == SN_FILE_MISSING && strcmp(folder, missing) != 0;
         sn_path_folder(folder, missing))
        memcpy(missing, folder, sizeof missing);
    name_search search = {.hint = sn_hint_for(sn_path_name(missing))};
    sn_folder_list(folder, offer_name, &search, NULL);
    if (!search.hint.nearest || search.hint.distance > NEAR_NAME_DISTANCE ||
        strcmp(search.nearest, search.hint.wrong) == 0)
        return sn_fail(error, "no such file");
    bool only_case = strcasecmp(search.nearest, search.hint.wrong) == 0;
    return sn_fail(error, "no such file%s%s", only_case ? "; letter case matters" : "",
                   sn_hint_text(&search.hint));
}

static bool read_open_file(int file, size_t size_limit, sn_bytes *bytes, sn_error *error)
{
    struct stat status;
    if (fstat(file, &status) != 0)
        return sn_fail(error, "%s", strerror(errno));
    if (!S_ISREG(status.st_mode))
        return sn_fail(error,
                       S_ISDIR(status.st_mode) ? "it is a folder, not a file" : "it is not a regular file");
    size_t size = (size_t)status.st_size;
    if (size > size_limit)
        return sn_fail(error, "the file is %.1f MiB, and the limit is %.1f MiB", (double)size / 0x1p20,
                       (double)size_limit / 0x1p20);
    bytes->data = malloc(size + 1);
    if (!bytes->data)
        return sn_fail(error, "out of memory");
    while (bytes->size < size) {
        ssize_t count = read(file, bytes->data + bytes->size, size - bytes->size);
        if (count == 0)
            break; // it shrank as we read
        if (count < 0 && errno != EINTR)
            return sn_fail(error, "%s", strerror(errno));
        bytes->size += count > 0 ? (size_t)count : 0;
    }
    bytes->data[bytes->size] = 0;
    return true;
}

bool sn_file_read(const char *path, size_t size_limit, sn_bytes *bytes, sn_error *error)
{
    *bytes = (sn_bytes){0};
    int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK); // opening a pipe must not wait for a writer
    if (file < 0)
        return errno == ENOENT && error ? fail_missing(path, error) : sn_fail(error, "%s", strerror(errno));
    bool done = read_open_file(file, size_limit, bytes, error);
    close(file);
    if (!done)
        sn_bytes_free(bytes);
    return done;
}

bool sn_descriptor_write(int file, const void *data, size_t size)
{
    for (size_t written = 0; written < size;) {
        ssize_t count = write(file, (const char *)data + written, size - written);
        if (count < 0 && errno != EINTR)
            return false;
        written += count > 0 ? (size_t)count : 0;
    }
    return true;
}

// Closes the file, and returns 0 or an errno. A file that has no name yet gets `name` once it is whole.
static int fill_and_close(int file, const char *replaced, const void *data, size_t size, const char *name)
{
    struct stat status;
    if (stat(replaced, &status) == 0)
        fchmod(file, status.st_mode & 0777);
    char handle[32];
    snprintf(handle, sizeof handle, "/proc/self/fd/%d", file);
    bool done = sn_descriptor_write(file, data, size) && fsync(file) == 0 &&
                (!name || linkat(AT_FDCWD, handle, AT_FDCWD, name, AT_SYMLINK_FOLLOW) == 0);
    int failure = done ? 0 : errno;
    return close(file) != 0 && done ? errno : failure;
}

// Where the system allows, the file has no name while it is written, so that a kill leaves no part of it
// behind.
static int write_beside(const char *path, const char *temporary, const void *data, size_t size)
{
    char folder[SN_PATH_SIZE];
    sn_path_folder(folder, path);
    int file = open(folder, O_TMPFILE | O_WRONLY | O_CLOEXEC, 0666);
    if (file >= 0 && fill_and_close(file, path, data, size, temporary) == 0)
        return 0;
    file = open(temporary, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
    return file < 0 ? errno : fill_and_close(file, path, data, size, NULL);
}

bool sn_file_write(const char *path, const void *data, size_t size, sn_error *error)
{
    sn_file_kind kind = sn_file_kind_of(path);
    if (kind == SN_FILE_FOLDER || kind == SN_FILE_OTHER) // renaming over a device would replace it
        return sn_fail(error, "it is not a regular file");
    char temporary[SN_PATH_SIZE + 32];
    snprintf(temporary, sizeof temporary, "%s.%ld.tmp", path, (long)getpid());
    int failure = write_beside(path, temporary, data, size);
    if (!failure && rename(temporary, path) != 0)
        failure = errno;
    if (failure)
        unlink(temporary);
    return !failure || sn_fail(error, "%s", strerror(failure));
}

bool sn_folder_create(const char *path, sn_error *error)
{
    char partial[SN_PATH_SIZE];
    if (!sn_path_join(partial, "", path, error))
        return false;
    for (char *end = partial + 1;; end++) {
        end += strcspn(end, "/");
        bool is_last = *end == '\0';
        *end = '\0';
        if (mkdir(partial, 0777) != 0) {
            int failure = errno;
            if (sn_file_kind_of(partial) != SN_FILE_FOLDER)
                return sn_fail(error, "cannot make the folder %s: %s", partial, strerror(failure));
        }
        if (is_last)
            return true;
        *end = '/';
    }
}

static int compare_names(const struct dirent **a, const struct dirent **b)
{
    return strcmp((*a)->d_name, (*b)->d_name);
}

bool sn_folder_list(const char *path, void (*visit)(void *user, const char *name), void *user,
                    sn_error *error)
{
    struct dirent **entries;
    int count = scandir(path, &entries, NULL, compare_names);
    if (count < 0)
        return sn_fail(error, "%s", strerror(errno));
    for (int i = 0; i < count; i++) {
        if (strcmp(entries[i]->d_name, ".") != 0 && strcmp(entries[i]->d_name, "..") != 0)
            visit(user, entries[i]->d_name);
        free(entries[i]);
    }
    free(entries);
    return true;
}
