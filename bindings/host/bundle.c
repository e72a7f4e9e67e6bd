#include "host/bundle.h"

#include "core/hash.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

static const char magic[8] = {'S', 'I', 'N', 'E', 'W', 'P', 'A', 'K'};

// The archive's size and hash, the version, and the magic.
enum { TRAILER_SIZE = 8 + 8 + 4 + sizeof magic };

static bool write_inside(const char *folder, const char *name, const void *bytes, size_t size,
                         sn_error *error)
{
    char root[SN_PATH_SIZE], path[SN_PATH_SIZE], parent[SN_PATH_SIZE];
    if (!sn_path_absolute(root, folder, error) || !sn_path_join(path, root, name, error))
        return false;
    if (!sn_path_is_inside(path, root) || strcmp(path, root) == 0)
        return sn_fail(error, "\"%s\" is not a file inside the game's folder", name);
    sn_path_folder(parent, path);
    if (!sn_folder_create(parent, error))
        return sn_fail_within(error, "%s", parent);

    // "x" refuses a file that exists. Nothing is being replaced, so this need not wait for the disk.
    FILE *file = fopen(path, "wbx");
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
            !write_inside(folder, files->path + length, files->bytes, files->size, error))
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
            remove(path);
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

static void write_sized(sn_writer *archive, const void *bytes, size_t size)
{
    sn_write_varint(archive, size);
    sn_write_bytes(archive, bytes, size);
}

void pack_begin(sn_writer *archive, const char *name, const char *main_file)
{
    write_sized(archive, name, strlen(name));
    write_sized(archive, main_file, strlen(main_file));
}

void pack_add_file(sn_writer *archive, const char *path, const void *bytes, size_t size)
{
    write_sized(archive, path, strlen(path));
    write_sized(archive, bytes, size);
}

void pack_append(sn_writer *executable, const sn_writer *archive)
{
    executable->failed |= archive->failed;
    sn_write_bytes(executable, archive->data, archive->size);
    sn_write_fixed(executable, archive->size, 8);
    sn_write_fixed(executable, sn_hash_bytes(0, archive->data, archive->size), 8);
    sn_write_fixed(executable, PACK_VERSION, 4);
    sn_write_bytes(executable, magic, sizeof magic);
}

bool pack_is_present(const char *program)
{
    FILE *file = fopen(program, "rb");
    if (!file)
        return false;
    char end[sizeof magic];
    bool present = fseek(file, -(long)sizeof end, SEEK_END) == 0 && fread(end, sizeof end, 1, file) == 1 &&
                   memcmp(end, magic, sizeof end) == 0;
    fclose(file);
    return present;
}

static bool read_text(sn_reader *archive, char *text, size_t capacity)
{
    uint64_t size = sn_read_varint(archive);
    const uint8_t *bytes = sn_read_bytes(archive, size);
    if (archive->failed || size == 0 || size >= capacity || memchr(bytes, '\0', size))
        return false;
    memcpy(text, bytes, size);
    text[size] = '\0';
    return true;
}

static bool fail_damaged(sn_error *error)
{
    return sn_fail(error, "the game inside this program is damaged: get a new copy");
}

static bool find_archive(sn_reader executable, sn_reader *archive, sn_error *error)
{
    if (executable.size < TRAILER_SIZE)
        return fail_damaged(error);
    size_t end = executable.size - TRAILER_SIZE;
    sn_read_bytes(&executable, end);
    const uint8_t *trailer = executable.data;
    uint64_t size = sn_read_fixed(&executable, 8);
    uint64_t hash = sn_read_fixed(&executable, 8);
    uint64_t version = sn_read_fixed(&executable, 4);
    if (version != PACK_VERSION || size > end || sn_hash_bytes(0, trailer - size, size) != hash)
        return fail_damaged(error);
    *archive = (sn_reader){.data = trailer - size, .size = size};
    return true;
}

bool pack_unpack(sn_reader executable, const char *folder, pack_contents *contents, sn_error *error)
{
    sn_reader archive = {0};
    char path[SN_PATH_SIZE];
    if (!find_archive(executable, &archive, error))
        return false;
    if (!read_text(&archive, contents->name, sizeof contents->name) ||
        !read_text(&archive, path, sizeof path) || !sn_path_join(contents->main_file, folder, path, error) ||
        !sn_path_is_inside(contents->main_file, folder))
        return fail_damaged(error);
    while (archive.size > 0) {
        bool named = read_text(&archive, path, sizeof path);
        uint64_t size = sn_read_varint(&archive);
        const uint8_t *bytes = sn_read_bytes(&archive, size);
        if (!named || archive.failed)
            return fail_damaged(error);
        if (!write_inside(folder, path, bytes, size, error))
            return false;
    }
    return true;
}
