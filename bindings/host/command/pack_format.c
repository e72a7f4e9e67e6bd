#include "host/command/pack_format.h"

#include "core/hash.h"

#include <stdio.h>
#include <stdlib.h>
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

void pack_add_empty_folder(sn_writer *archive, const char *path)
{
    char marked[SN_PATH_SIZE];
    snprintf(marked, sizeof marked, "%s/", path);
    pack_add_file(archive, marked, "", 0);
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
    if (archive->failed || size == 0 || size >= capacity || memchr(bytes, '\0', (size_t)size))
        return false;
    memcpy(text, bytes, (size_t)size);
    text[size] = '\0';
    return true;
}

static bool fail_damaged(sn_error *error)
{
    return sn_fail(error, "the game inside this program is damaged or cut short: get a new copy");
}

static bool find_archive(sn_reader executable, sn_reader *archive, sn_error *error)
{
    if (executable.size < TRAILER_SIZE ||
        memcmp(executable.data + executable.size - sizeof magic, magic, sizeof magic) != 0)
        return fail_damaged(error);
    size_t end = executable.size - TRAILER_SIZE;
    sn_read_bytes(&executable, end);
    const uint8_t *trailer = executable.data;
    uint64_t size = sn_read_fixed(&executable, 8);
    uint64_t hash = sn_read_fixed(&executable, 8);
    uint64_t version = sn_read_fixed(&executable, 4);
    if (version < 1 || version > PACK_VERSION)
        return sn_fail(
            error, "the game inside this program is of version %llu, and this Sinew reads up to version %d",
            (unsigned long long)version, PACK_VERSION);
    if (size > end || sn_hash_bytes(0, trailer - size, (size_t)size) != hash)
        return fail_damaged(error);
    *archive = (sn_reader){.data = trailer - size, .size = (size_t)size};
    return true;
}

// Resolves it as a game's own mention of it will be.
static bool read_path(sn_reader *archive, char path[SN_PATH_SIZE])
{
    static const char FOLDER[] = "/game";
    if (!read_text(archive, path, SN_PATH_SIZE))
        return false;
    bool is_folder = path[strlen(path) - 1] == '/';
    if (!sn_path_join(path, FOLDER, path, NULL) || !sn_path_is_inside(path, FOLDER) ||
        strlen(path) < sizeof FOLDER)
        return false;
    memmove(path, path + sizeof FOLDER, strlen(path + sizeof FOLDER) + 1);
    if (is_folder)
        memcpy(path + strlen(path), "/", 2);
    return true;
}

static bool add_file(pack_contents *contents, const char *path, const void *bytes, size_t size)
{
    size_t count = contents->file_count;
    if ((count & (count - 1)) == 0) { // the list is full at each power of two
        sn_mounted_file *grown = realloc(contents->files, (count ? 2 * count : 1) * sizeof *grown);
        if (!grown)
            return false;
        contents->files = grown;
    }
    contents->files[contents->file_count++] = (sn_mounted_file){strdup(path), bytes, size};
    return contents->files[count].path != NULL;
}

bool pack_read(sn_reader executable, pack_contents *contents, sn_error *error)
{
    *contents = (pack_contents){0};
    sn_reader archive = {0};
    if (!find_archive(executable, &archive, error))
        return false;
    if (!read_text(&archive, contents->name, sizeof contents->name) ||
        !read_path(&archive, contents->main_file))
        return fail_damaged(error);
    while (archive.size > 0) {
        char path[SN_PATH_SIZE];
        bool named = read_path(&archive, path);
        uint64_t size = sn_read_varint(&archive);
        const uint8_t *bytes = sn_read_bytes(&archive, size);
        if (!named || archive.failed)
            return fail_damaged(error);
        if (!add_file(contents, path, bytes, (size_t)size))
            return sn_fail(error, "there is not enough memory");
    }
    return true;
}

void pack_contents_free(pack_contents *contents)
{
    for (size_t i = 0; i < contents->file_count; i++)
        free((void *)contents->files[i].path);
    free(contents->files);
    *contents = (pack_contents){0};
}
