#include "import/importer.h"

#include "core/hash.h"
#include "import/image_format.h"
#include "platform/file.h"

#include <sinew/import/image.h>

#include <string.h>

enum {
    MEMORY_FOR_ANY_FILE = 32 << 20,
    MEMORY_PER_BYTE = 128, // a quantised vertex of 4 bytes, with its weights, becomes about 100
};

size_t sn_importer_memory_limit(const sn_importer *importer)
{
    uint64_t limit = MEMORY_FOR_ANY_FILE +
                     MEMORY_PER_BYTE * ((uint64_t)importer->bytes_read + importer->bytes_decompressed);
    return limit < SN_MAX_MODEL_BYTES ? (size_t)limit : SN_MAX_MODEL_BYTES;
}

uint64_t sn_importer_hash(sn_span bytes)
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
static bool is_allowed(const sn_importer *importer, const char *folder, const char *path)
{
    const char *game = importer->options->game_folder;
    if (!is_inside(path, folder, false) && !is_inside(path, game, false))
        return false;
    char real[SN_PATH_SIZE], original[SN_PATH_SIZE], original_folder[SN_PATH_SIZE];
    if (!sn_path_follow_links(real, path) || is_inside(real, folder, true) || is_inside(real, game, true))
        return true;
    if (!sn_path_follow_links(original, importer->path))
        return false;
    sn_path_folder(original_folder, original);
    return sn_path_is_inside(real, original_folder);
}

static bool locate(const sn_importer *importer, const char *name, char path[SN_PATH_SIZE], sn_error *error)
{
    if (strstr(name, "://") || strncmp(name, "//", 2) == 0)
        return sn_fail(error,
                       "it is an address, and a model may name only files in its own folder or the game's");
    char model[SN_PATH_SIZE], folder[SN_PATH_SIZE];
    if (!sn_path_absolute(model, importer->path, error))
        return false;
    sn_path_folder(folder, model);
    return sn_path_join(path, folder, name, error) &&
           (is_allowed(importer, folder, path) ||
            sn_fail(error, "it is outside the model's folder and the game's"));
}

bool sn_importer_read_named_file(sn_importer *importer, const char *name, sn_arena *arena, sn_span *bytes,
                                 sn_error *error)
{
    char path[SN_PATH_SIZE];
    if (!locate(importer, name, path, error))
        return false;
    sn_bytes file = {0};
    bool ok = sn_file_read(path, SN_MAX_MODEL_FILE_BYTES - importer->bytes_read, &file, error);
    if (importer->options->on_file)
        importer->options->on_file(importer->options->user, path,
                                   ok ? sn_importer_hash((sn_span){file.data, file.size}) : 0);
    if (!ok)
        return false;

    importer->bytes_read += file.size;
    arena->limit = sn_importer_memory_limit(importer);
    importer->arena->limit = sn_importer_memory_limit(importer) + importer->pixel_bytes;
    uint8_t *copy = SN_ARENA_NEW(arena, uint8_t, file.size + 1);
    if (copy)
        *bytes = (sn_span){memcpy(copy, file.data, file.size), file.size};
    sn_bytes_free(&file);
    return copy || sn_fail(error, "there is no memory for it");
}

bool sn_importer_decode_image(sn_importer *importer, sn_span encoded, sn_image *image, sn_error *error)
{
    size_t size;
    if (!sn_image_measure(encoded.data, encoded.size, &size, error))
        return false;
    if (importer->pixel_bytes + size > SN_MAX_MODEL_PIXEL_BYTES)
        return sn_fail(error, "the model's images would take more than %d MiB",
                       SN_MAX_MODEL_PIXEL_BYTES >> 20);
    importer->pixel_bytes += size; // even if it proves damaged: finding that out takes as long
    sn_image decoded;
    if (!sn_image_decode(encoded.data, encoded.size, &decoded, error))
        return false;
    importer->arena->limit += size;
    importer->used_decoders |= sn_image_is_webp(encoded.data, encoded.size);
    uint8_t *pixels = SN_ARENA_NEW(importer->arena, uint8_t, size);
    if (pixels)
        *image = (sn_image){decoded.width, decoded.height, memcpy(pixels, decoded.pixels, size)};
    sn_image_free(&decoded);
    return pixels || sn_fail(error, "there is no memory for it");
}

bool sn_importer_check_text(sn_span *text, sn_error *error)
{
    const uint8_t *data = text->data;
    if (text->size >= 3 && memcmp(data, "\xef\xbb\xbf", 3) == 0)
        *text = (sn_span){data + 3, text->size - 3};
    else if (text->size >= 4 && (memcmp(data, "\xff\xfe", 2) == 0 || memcmp(data, "\xfe\xff", 2) == 0 ||
                                 (!data[0] != !data[1] && !data[0] == !data[2] && !data[1] == !data[3])))
        return sn_fail(error, "it is saved as UTF-16; save it as UTF-8");
    return true;
}

bool sn_importer_finish(sn_importer *importer)
{
    if (importer->warnings.count == 0)
        return true;
    const char **texts = SN_ARENA_NEW(importer->arena, const char *, importer->warnings.count);
    for (int i = 0; texts && i < importer->warnings.count; i++)
        texts[i] = importer->warnings.texts[i];
    importer->source.warnings = texts;
    importer->source.warning_count = importer->warnings.count;
    return texts != NULL;
}
