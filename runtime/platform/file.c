#include "platform/file.h"

#include "core/hint.h"
#include "platform/descriptor.h"
#include "platform/disk.h"
#include "platform/mount.h"
#include "platform/scratch_file.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

// A name further off than two typing mistakes is more likely another file than the one that was meant.
enum { NEAR_NAME_DISTANCE = 8 };

void sn_bytes_free(sn_bytes *bytes)
{
    free(bytes->data);
    *bytes = (sn_bytes){0};
}

static sn_disk_status status_at(const sn_place *place)
{
    if (place->file)
        return (sn_disk_status){SN_FILE_REGULAR, place->file->size, 1};
    return place->is_mounted_folder ? (sn_disk_status){SN_FILE_FOLDER, 0, 1}
                                    : sn_disk_status_of(place->on_disk);
}

sn_file_kind sn_file_kind_of(const char *path)
{
    sn_place place;
    sn_mount_find(path, &place);
    return status_at(&place).kind;
}

uint64_t sn_file_stamp(const char *path)
{
    sn_place place;
    sn_mount_find(path, &place);
    return status_at(&place).stamp;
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

static bool make_room(uint64_t size, size_t size_limit, sn_bytes *bytes, sn_error *error)
{
    if (size > size_limit)
        return sn_fail(error, "the file is %.1f MiB, and the limit is %.1f MiB", (double)size / 0x1p20,
                       (double)size_limit / 0x1p20);
    bytes->data = malloc((size_t)size + 1);
    return bytes->data || sn_fail(error, "out of memory");
}

// The size is that of the file that was opened, which may have replaced the one that was looked at.
static bool read_from_disk(const char *path, size_t size_limit, sn_bytes *bytes, sn_error *error)
{
    int file = sn_disk_open_to_read(path);
    if (file < 0)
        return sn_fail(error, "%s", strerror(errno));
    struct stat status;
    bool done = (fstat(file, &status) == 0 || sn_fail(error, "%s", strerror(errno))) &&
                make_room((uint64_t)status.st_size, size_limit, bytes, error) &&
                (sn_descriptor_read(file, bytes->data, (size_t)status.st_size, &bytes->size) ||
                 sn_fail(error, "%s", strerror(errno)));
    close(file);
    return done;
}

static bool read_mounted(const sn_mounted_file *file, size_t size_limit, sn_bytes *bytes, sn_error *error)
{
    if (!make_room(file->size, size_limit, bytes, error))
        return false;
    bytes->size = file->size;
    memcpy(bytes->data, file->bytes, file->size);
    return true;
}

bool sn_file_read(const char *path, size_t size_limit, sn_bytes *bytes, sn_error *error)
{
    *bytes = (sn_bytes){0};
    sn_place place;
    sn_mount_find(path, &place);
    sn_file_kind kind = status_at(&place).kind;
    if (kind == SN_FILE_MISSING)
        return errno == ENOENT && error ? fail_missing(path, error) : sn_fail(error, "%s", strerror(errno));
    if (kind != SN_FILE_REGULAR)
        return sn_fail(error,
                       kind == SN_FILE_FOLDER ? "it is a folder, not a file" : "it is not a regular file");
    bool done = place.file ? read_mounted(place.file, size_limit, bytes, error)
                           : read_from_disk(place.on_disk, size_limit, bytes, error);
    if (done)
        bytes->data[bytes->size] = 0;
    else
        sn_bytes_free(bytes);
    return done;
}

static bool is_mounted(const char *path)
{
    sn_place place;
    sn_mount_find(path, &place);
    return place.is_inside;
}

static bool write_mounted(const char *path, const void *data, size_t size)
{
    FILE *stream = sn_mount_open_to_write(path, "wb");
    bool written = stream && fwrite(data, 1, size, stream) == size;
    return stream && fclose(stream) == 0 && written;
}

// A file is written under this name first. The process's id keeps two writers apart.
#define SUCCESSOR_FORMAT "%s.%d.tmp"

static void remove_if_abandoned(void *path, const char *name)
{
    const char *own_name = sn_path_name(path);
    size_t length = strlen(own_name);
    if (strncmp(name, own_name, length) != 0 || name[length] != '.')
        return;
    long process = strtol(name + length + 1, NULL, 10);
    if (process <= 0 || process >= INT_MAX)
        return;
    char successor[SN_PATH_SIZE + 32];
    snprintf(successor, sizeof successor, SUCCESSOR_FORMAT, (const char *)path, (int)process);
    if (strcmp(name, sn_path_name(successor)) == 0 && sn_disk_writer_has_ended((int)process))
        sn_disk_remove(successor);
}

bool sn_file_write(const char *path, const void *data, size_t size, sn_error *error)
{
    sn_file_kind kind = sn_file_kind_of(path);
    if (kind == SN_FILE_FOLDER || kind == SN_FILE_OTHER) { // renaming over a device would replace it
        errno = EISDIR;
        return sn_fail(error, "it is not a regular file");
    }
    if (is_mounted(path))
        return write_mounted(path, data, size) || sn_fail(error, "%s", strerror(errno));
    char folder[SN_PATH_SIZE], temporary[SN_PATH_SIZE + 32];
    sn_path_folder(folder, path);
    sn_folder_list(folder, remove_if_abandoned, (void *)path, NULL);
    snprintf(temporary, sizeof temporary, SUCCESSOR_FORMAT, path, (int)getpid());
    if (sn_disk_write_successor(temporary, path, data, size) && sn_disk_rename(temporary, path))
        return true;
    sn_fail(error, "%s", strerror(errno));
    sn_disk_remove(temporary);
    return false;
}

FILE *sn_file_open(const char *path, const char *mode)
{
    sn_place place;
    sn_mount_find(path, &place);
    if (!place.is_inside)
        return fopen(path, mode);
    if (mode[0] != 'r' || strchr(mode, '+'))
        return sn_mount_open_to_write(path, mode);
    if (place.file)
        return sn_disk_stream_of(place.file->bytes, place.file->size);
    errno = place.is_mounted_folder ? EISDIR : ENOENT;
    return place.on_disk[0] ? sn_scratch_file_open(place.on_disk, mode) : NULL;
}

bool sn_file_rename(const char *from, const char *to)
{
    if (!is_mounted(from) && !is_mounted(to))
        return sn_disk_rename(from, to);
    // The old name goes first, since in a mount the new one may be the same file in another letter case.
    sn_bytes bytes;
    bool was_taken = sn_file_read(from, SIZE_MAX - 1, &bytes, NULL) && sn_file_remove(from);
    bool renamed = was_taken && sn_file_write(to, bytes.data, bytes.size, NULL);
    int cause = errno;
    if (was_taken && !renamed)
        sn_file_write(from, bytes.data, bytes.size, NULL);
    sn_bytes_free(&bytes);
    errno = cause;
    return renamed;
}

bool sn_file_remove(const char *path)
{
    return is_mounted(path) ? sn_mount_remove(path) : sn_disk_remove(path);
}
