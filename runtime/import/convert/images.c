#include "import/convert/images.h"

#include <stdio.h>
#include <string.h>
#include <strings.h>

typedef struct sn_image_entry {
    const char *name;  // as the model gives it; NULL for an image made of two others
    int base, opacity; // those two
    int image;         // or -1
} sn_image_entry;

bool sn_image_table_begin(sn_image_table *table, sn_conversion *conversion, size_t most)
{
    sn_importer *importer = conversion->importer;
    *table = (sn_image_table){conversion, SN_ARENA_NEW(importer->arena, sn_image, most),
                              SN_ARENA_NEW(importer->arena, sn_image_entry, most)};
    importer->source.images = table->images;
    return table->images && table->entries;
}

static const char *base_name(const char *path)
{
    const char *backslash = strrchr(path, '\\');
    return sn_path_name(backslash ? backslash + 1 : path);
}

// An embedded texture is named "*" and its index, or by the file that it came from.
static bool find_embedded(const struct aiScene *scene, const char *name, sn_span *bytes)
{
    for (unsigned i = 0; i < scene->mNumTextures; i++) {
        const struct aiTexture *texture = scene->mTextures[i];
        char numbered[16];
        snprintf(numbered, sizeof numbered, "*%u", i);
        bool is_encoded = texture->mHeight == 0;
        if (is_encoded && (strcmp(name, numbered) == 0 ||
                           strcasecmp(base_name(name), base_name(texture->mFilename.data)) == 0)) {
            *bytes = (sn_span){(const uint8_t *)texture->pcData, texture->mWidth};
            return true;
        }
    }
    return false;
}

// Exporters write paths of the artist's machine, so the file is also looked for where people put it.
static bool find_texture(sn_conversion *conversion, const char *name, sn_span *bytes, sn_error *error)
{
    static const char *const folders[] = {"", "textures/", "Textures/"};
    if (find_embedded(conversion->scene, name, bytes) ||
        sn_conversion_read_file(conversion, name, bytes, error))
        return true;
    for (size_t i = 0; i < sizeof folders / sizeof *folders; i++) {
        char path[SN_PATH_SIZE];
        snprintf(path, sizeof path, "%s%s", folders[i], base_name(name));
        if (strcmp(path, name) != 0 && sn_conversion_read_file(conversion, path, bytes, NULL))
            return true;
    }
    return false;
}

int sn_image_table_find(sn_image_table *table, const char *name)
{
    for (int i = 0; i < table->entry_count; i++)
        if (table->entries[i].name && strcmp(table->entries[i].name, name) == 0)
            return table->entries[i].image;
    sn_importer *importer = table->conversion->importer;
    sn_span bytes;
    sn_error error;
    bool ok = find_texture(table->conversion, name, &bytes, &error) &&
              sn_importer_decode_image(importer, bytes, &table->images[importer->source.image_count], &error);
    if (!ok)
        SN_IMPORTER_WARN(importer, "the texture \"%.200s\" is left out: %s", name, error.message);
    int image = ok ? importer->source.image_count++ : -1;
    table->entries[table->entry_count++] = (sn_image_entry){.name = name, .image = image};
    return image;
}

static size_t pixel_count(const sn_image *image)
{
    return (size_t)image->width * (size_t)image->height;
}

static bool has_alpha(const sn_image *image)
{
    for (size_t i = 0; i < pixel_count(image); i++)
        if (image->pixels[4 * i + 3] < 255)
            return true;
    return false;
}

// The pixel that covers (x, y) when the image is stretched to the size of another.
static const uint8_t *pixel_under(const sn_image *image, const sn_image *other, int x, int y)
{
    size_t row = (size_t)(y * image->height / other->height),
           column = (size_t)(x * image->width / other->width);
    return image->pixels + 4 * (row * (size_t)image->width + column);
}

static bool combine(sn_importer *importer, const sn_image *base, const sn_image *opacity, sn_image *made)
{
    *made = (sn_image){sn_maxi(base->width, opacity->width), sn_maxi(base->height, opacity->height)};
    importer->pixel_bytes += 4 * pixel_count(made);
    uint8_t *next = importer->pixel_bytes <= SN_MAX_MODEL_PIXEL_BYTES
                        ? SN_ARENA_NEW(importer->arena, uint8_t, 4 * pixel_count(made))
                        : NULL;
    made->pixels = next;
    bool uses_alpha = has_alpha(opacity);
    for (int y = 0; next && y < made->height; y++) {
        for (int x = 0; x < made->width; x++, next += 4) {
            const uint8_t *mask = pixel_under(opacity, made, x, y);
            memcpy(next, pixel_under(base, made, x, y), 3);
            next[3] = uses_alpha ? mask[3] : (uint8_t)((mask[0] + mask[1] + mask[2]) / 3);
        }
    }
    return made->pixels != NULL;
}

int sn_image_table_mask(sn_image_table *table, int base, int opacity)
{
    static const uint8_t white[] = {255, 255, 255, 255};
    // One file may be embedded once for each use.
    const sn_image *mask = &table->images[opacity],
                   *colors = base < 0 ? &(sn_image){1, 1, white} : &table->images[base];
    if (base >= 0 && colors->width == mask->width && colors->height == mask->height &&
        memcmp(colors->pixels, mask->pixels, 4 * pixel_count(mask)) == 0)
        return base;
    for (const sn_image_entry *entry = table->entries; entry < table->entries + table->entry_count; entry++)
        if (!entry->name && entry->base == base && entry->opacity == opacity)
            return entry->image;
    sn_importer *importer = table->conversion->importer;
    if (!combine(importer, colors, mask, &table->images[importer->source.image_count])) {
        SN_IMPORTER_WARN(importer, "an opacity texture is left out: the model's images take too much memory");
        return base;
    }
    table->entries[table->entry_count++] =
        (sn_image_entry){NULL, base, opacity, importer->source.image_count};
    return importer->source.image_count++;
}

sn_alpha_mode sn_image_alpha_mode(const sn_image *image)
{
    enum { CLEAR = 16, SOLID = 240 }; // with room for a lossy format's noise
    size_t clear = 0, solid = 0, count = pixel_count(image);
    for (size_t i = 0; i < count; i++) {
        clear += image->pixels[4 * i + 3] < CLEAR;
        solid += image->pixels[4 * i + 3] >= SOLID;
    }
    if (solid == count || clear == count)
        return SN_ALPHA_OPAQUE;
    return clear > 0 && count - clear - solid <= solid / 2 ? SN_ALPHA_MASK : SN_ALPHA_BLEND;
}

bool sn_image_holds_normals(const sn_image *image)
{
    uint64_t sums[3] = {0}, count = pixel_count(image);
    for (size_t i = 0; i < count; i++)
        for (size_t channel = 0; channel < 3; channel++)
            sums[channel] += image->pixels[4 * i + channel];
    // The mean of unit vectors that lean outwards leans outwards, and is at most as long.
    sn_vec3 mean = sn_vec3_sub(
        sn_vec3_scale(sn_v3((float)sums[0], (float)sums[1], (float)sums[2]), 1 / (127.5f * (float)count)),
        sn_vec3_splat(1));
    return mean.z > 0.5f && sn_vec3_length(mean) < 1.1f && sums[2] > sums[0] + 8 * count &&
           sums[2] > sums[1] + 8 * count;
}

bool sn_image_is_grey(const sn_image *image)
{
    for (const uint8_t *pixel = image->pixels; pixel < image->pixels + 4 * pixel_count(image); pixel += 4)
        if (pixel[0] != pixel[1] || pixel[0] != pixel[2])
            return false;
    return true;
}
