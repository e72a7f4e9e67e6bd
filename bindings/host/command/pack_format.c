#include "host/command/pack_format.h"

#include "core/hash.h"
#include "host/bundle.h"

#include <stdio.h>
#include <string.h>

static const char magic[8] = {'S', 'I', 'N', 'E', 'W', 'P', 'A', 'K'};

// The archive's size and hash, the version, and the magic.
enum { TRAILER_SIZE = 8 + 8 + 4 + sizeof magic };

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
    if (version != PACK_VERSION)
        return sn_fail(error,
                       "the game inside this program is of version %llu, and this Sinew reads version %d",
                       (unsigned long long)version, PACK_VERSION);
    if (size > end || sn_hash_bytes(0, trailer - size, size) != hash)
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
        if (!bundle_write_file(folder, path, bytes, size, error))
            return false;
    }
    return true;
}
