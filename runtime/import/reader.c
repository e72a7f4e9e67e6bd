#include "import/reader.h"

#include "core/hash.h"
#include "platform/file.h"

#include <sinew/import/image.h>

#include <string.h>

enum {
    MEMORY_FOR_ANY_FILE = 32 << 20,
    MEMORY_PER_BYTE = 128, // a quantised vertex of 4 bytes, with its weights, becomes about 100
};

size_t sn_reader_memory_limit(const sn_reader *reader)
{
    size_t limit = MEMORY_FOR_ANY_FILE + MEMORY_PER_BYTE * reader->bytes_read;
    return limit < SN_MAX_MODEL_BYTES ? limit : SN_MAX_MODEL_BYTES;
}

uint64_t sn_reader_hash(sn_span bytes)
{
    return sn_hash_bytes(0, bytes.data, bytes.size) | 1;
}

static bool is_inside(const char *path, const char *folder, bool follow_links)
{
    char whole[SN_PATH_SIZE];
    return folder &&
           (follow_links ? sn_path_follow_links(whole, folder) : sn_path_absolute(whole, folder, NULL)) &&
           sn_path_is_inside(path, whole);
}

// By its name, and again by where its links lead, if it exists. A model that is itself a link may lead to
// files beside its original.
static bool is_allowed(const sn_reader *reader, const char *folder, const char *path)
{
    const char *game = reader->options->game_folder;
    if (!is_inside(path, folder, false) && !is_inside(path, game, false))
        return false;
    char real[SN_PATH_SIZE], original[SN_PATH_SIZE], original_folder[SN_PATH_SIZE];
    if (!sn_path_follow_links(real, path) || is_inside(real, folder, true) || is_inside(real, game, true))
        return true;
    if (!sn_path_follow_links(original, reader->path))
        return false;
    sn_path_folder(original_folder, original);
    return sn_path_is_inside(real, original_folder);
}

static bool locate(const sn_reader *reader, const char *name, char path[SN_PATH_SIZE], sn_error *error)
{
    if (strstr(name, "://") || strncmp(name, "//", 2) == 0)
        return sn_fail(error,
                       "it is an address, and a model may name only files in its own folder or the game's");
    char model[SN_PATH_SIZE], folder[SN_PATH_SIZE];
    if (!sn_path_absolute(model, reader->path, error))
        return false;
    sn_path_folder(folder, model);
    return sn_path_join(path, folder, name, error) &&
           (is_allowed(reader, folder, path) ||
            sn_fail(error, "it is outside the model's folder and the game's"));
}

bool sn_reader_read_named_file(sn_reader *reader, const char *name, sn_arena *arena, sn_span *bytes,
                               sn_error *error)
{
    char path[SN_PATH_SIZE];
    if (!locate(reader, name, path, error))
        return false;
    sn_bytes file = {0};
    bool ok = sn_file_read(path, SN_MAX_MODEL_FILE_BYTES - reader->bytes_read, &file, error);
    if (reader->options->on_file)
        reader->options->on_file(reader->options->user, path,
                                 ok ? sn_reader_hash((sn_span){file.data, file.size}) : 0);
    if (!ok)
        return false;

    reader->bytes_read += file.size;
    arena->limit = sn_reader_memory_limit(reader);
    reader->arena->limit = sn_reader_memory_limit(reader) + reader->pixel_bytes;
    uint8_t *copy = SN_ARENA_NEW(arena, uint8_t, file.size + 1);
    if (copy)
        *bytes = (sn_span){memcpy(copy, file.data, file.size), file.size};
    sn_bytes_free(&file);
    return copy || sn_fail(error, "there is no memory for it");
}

bool sn_reader_decode_image(sn_reader *reader, sn_span encoded, sn_image *image, sn_error *error)
{
    if (reader->pixel_bytes >= SN_MAX_MODEL_PIXEL_BYTES)
        return sn_fail(error, "the model's images already take %d MiB", SN_MAX_MODEL_PIXEL_BYTES >> 20);
    sn_image decoded;
    if (!sn_image_decode(encoded.data, encoded.size, &decoded, error))
        return false;
    size_t size = (size_t)decoded.width * (size_t)decoded.height * 4;
    reader->pixel_bytes += size;
    reader->arena->limit += size;
    uint8_t *pixels = SN_ARENA_NEW(reader->arena, uint8_t, size);
    if (pixels)
        *image = (sn_image){decoded.width, decoded.height, memcpy(pixels, decoded.pixels, size)};
    sn_image_free(&decoded);
    return pixels || sn_fail(error, "there is no memory for it");
}

bool sn_reader_check_text(sn_span *text, sn_error *error)
{
    const uint8_t *data = text->data;
    if (text->size >= 3 && memcmp(data, "\xef\xbb\xbf", 3) == 0)
        *text = (sn_span){data + 3, text->size - 3};
    else if (text->size >= 4 && (memcmp(data, "\xff\xfe", 2) == 0 || memcmp(data, "\xfe\xff", 2) == 0 ||
                                 (!data[0] != !data[1] && !data[0] == !data[2] && !data[1] == !data[3])))
        return sn_fail(error, "it is saved as UTF-16; save it as UTF-8");
    return true;
}

bool sn_reader_finish(sn_reader *reader)
{
    if (reader->warnings.count == 0)
        return true;
    const char **texts = SN_ARENA_NEW(reader->arena, const char *, reader->warnings.count);
    for (int i = 0; texts && i < reader->warnings.count; i++)
        texts[i] = reader->warnings.texts[i];
    reader->source.warnings = texts;
    reader->source.warning_count = reader->warnings.count;
    return texts != NULL;
}
