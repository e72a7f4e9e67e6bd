#include <sinew/import/image.h>

#include "import/image_size.h"
#include "platform/file.h"

#include <stb_image.h>
#include <string.h>

enum {
    MAX_IMAGE_FILE_BYTES = 256 << 20,
    MOST_PIXELS_PER_BYTE = 1032 * 8, // deflate's best, at one bit a pixel
};

static bool starts_with(const uint8_t *bytes, size_t size, const char *magic)
{
    return size >= strlen(magic) && memcmp(bytes, magic, strlen(magic)) == 0;
}

// stb_image reads more formats, but their decoders are much less used and tested. TGA has no magic: its
// second and third bytes say whether it has a palette, and how it is packed.
static bool is_supported(const uint8_t *bytes, size_t size)
{
    bool is_tga = size >= 18 && bytes[1] <= 1 && (bytes[2] & ~8) >= 1 && (bytes[2] & ~8) <= 3;
    return starts_with(bytes, size, "\x89PNG") || starts_with(bytes, size, "\xff\xd8") ||
           starts_with(bytes, size, "BM") || is_tga;
}

bool sn_image_measure(const void *bytes, size_t size, size_t *pixel_bytes, sn_error *error)
{
    if (size > MAX_IMAGE_FILE_BYTES)
        return sn_fail(error, "it is larger than %d MiB", MAX_IMAGE_FILE_BYTES >> 20);
    if (!is_supported(bytes, size))
        return sn_fail(error, "it is not a PNG, JPEG, BMP or TGA image");
    int width, height, channels;
    if (!stbi_info_from_memory(bytes, (int)size, &width, &height, &channels))
        return sn_fail(error, "it is damaged, or claims an impossible size");
    long long rows = height < 0 ? -(long long)height : height; // a BMP stored from the top
    if (width < 1 || rows < 1 || width > SN_MAX_IMAGE_SIDE || rows > SN_MAX_IMAGE_SIDE)
        return sn_fail(error, "it is %d by %lld pixels, and a side may have 1 to %d", width, rows,
                       SN_MAX_IMAGE_SIDE);
    if ((size_t)width * (size_t)rows > size * MOST_PIXELS_PER_BYTE)
        return sn_fail(error, "it is damaged: %zu bytes cannot hold %d by %lld pixels", size, width, rows);

    *pixel_bytes = (size_t)width * (size_t)rows * 4;
    return true;
}

bool sn_image_decode(const void *bytes, size_t size, sn_image *image, sn_error *error)
{
    size_t pixel_bytes;
    if (!sn_image_measure(bytes, size, &pixel_bytes, error))
        return false;
    int width, height, channels;
    const uint8_t *pixels = stbi_load_from_memory(bytes, (int)size, &width, &height, &channels, 4);
    if (!pixels)
        return sn_fail(error, "it is damaged or cut short");
    *image = (sn_image){width, height, pixels};
    return true;
}

bool sn_image_load(const char *path, sn_image *image, sn_error *error)
{
    sn_bytes file = {0};
    bool ok = sn_file_read(path, MAX_IMAGE_FILE_BYTES, &file, error) &&
              sn_image_decode(file.data, file.size, image, error);
    sn_bytes_free(&file);
    return ok || sn_fail_within(error, "%s", path);
}

void sn_image_free(sn_image *image)
{
    stbi_image_free((void *)image->pixels);
    *image = (sn_image){0};
}
