#include <sinew/import/image.h>

#include "import/decoders/decoders.h"
#include "import/image_format.h"
#include "platform/file.h"

#include <stb_image.h>
#include <stb_image_write.h>
#include <stdlib.h>
#include <string.h>

enum {
    MAX_IMAGE_FILE_BYTES = 256 << 20,
    MOST_PIXELS_PER_BYTE = 1032 * 8, // deflate's best, at one bit a pixel
};

static bool measure_sides(const void *bytes, size_t size, int *width, int *height, sn_error *error)
{
    if (sn_image_is_webp(bytes, size))
        return sn_webp_measure(bytes, size, width, height, error);
    int channels;
    return sn_image_check_format(bytes, size, error) &&
           (stbi_info_from_memory(bytes, (int)size, width, height, &channels) ||
            sn_fail(error, "it is damaged, or claims an impossible size"));
}

bool sn_image_measure(const void *bytes, size_t size, size_t *pixel_bytes, sn_error *error)
{
    if (size > MAX_IMAGE_FILE_BYTES)
        return sn_fail(error, "it is larger than %d MiB", MAX_IMAGE_FILE_BYTES >> 20);
    int width = 0, height = 0;
    if (!measure_sides(bytes, size, &width, &height, error))
        return false;
    long long rows = height < 0 ? -(long long)height : height; // a BMP stored from the top
    if (width < 1 || rows < 1 || width > SN_MAX_IMAGE_SIDE || rows > SN_MAX_IMAGE_SIDE)
        return sn_fail(error, "it is %d by %lld pixels, and a side may have 1 to %d", width, rows,
                       SN_MAX_IMAGE_SIDE);
    // WebP holds a plain image of any size in a few bytes.
    if (!sn_image_is_webp(bytes, size) &&
        (uint64_t)width * (uint64_t)rows > (uint64_t)size * MOST_PIXELS_PER_BYTE)
        return sn_fail(error, "it is damaged: %zu bytes cannot hold %d by %lld pixels", size, width, rows);

    *pixel_bytes = (size_t)width * (size_t)rows * 4;
    return true;
}

// stb_image ignores these parts of a TGA's descriptor. Many programs write alpha and claim none, so that
// claim is believed only of an image that would be invisible.
static void follow_tga_descriptor(const uint8_t *header, uint32_t *pixels, size_t width, size_t height)
{
    enum { DESCRIPTOR_AT = 17, ALPHA_BITS = 0x0f, FROM_THE_RIGHT = 0x10 };
    uint8_t *bytes = (uint8_t *)pixels;
    bool has_alpha = header[DESCRIPTOR_AT] & ALPHA_BITS;
    for (size_t i = 0; !has_alpha && i < width * height; i++)
        has_alpha = bytes[4 * i + 3] > 0;
    for (size_t i = 0; !has_alpha && i < width * height; i++)
        bytes[4 * i + 3] = 255;
    for (size_t y = 0; header[DESCRIPTOR_AT] & FROM_THE_RIGHT && y < height; y++) {
        for (uint32_t *left = pixels + y * width, *right = left + width - 1; left < right; left++, right--) {
            uint32_t kept = *left;
            *left = *right;
            *right = kept;
        }
    }
}

bool sn_image_decode(const void *bytes, size_t size, sn_image *image, sn_error *error)
{
    size_t pixel_bytes;
    if (!sn_image_measure(bytes, size, &pixel_bytes, error))
        return false;
    if (sn_image_is_webp(bytes, size))
        return sn_webp_decode(bytes, size, image, error);
    int width, height, channels;
    void *pixels = stbi_load_from_memory(bytes, (int)size, &width, &height, &channels, 4);
    if (!pixels)
        return sn_fail(error, "it is damaged or cut short");
    if (sn_image_is_tga(bytes, size))
        follow_tga_descriptor(bytes, pixels, (size_t)width, (size_t)height);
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
    free((void *)image->pixels); // stb_image uses malloc too
    *image = (sn_image){0};
}

// stb_image_write gives a PNG in one piece.
static void keep_png(void *user, void *data, int size)
{
    sn_bytes *png = user;
    *png = (sn_bytes){calloc(1, (size_t)size + 1), (size_t)size};
    if (png->data)
        memcpy(png->data, data, png->size);
}

bool sn_image_convert_to_png(const void *bytes, size_t size, sn_bytes *png, sn_error *error)
{
    sn_image image = {0};
    if (!sn_image_decode(bytes, size, &image, error))
        return false;
    *png = (sn_bytes){0};
    stbi_write_png_to_func(keep_png, png, image.width, image.height, 4, image.pixels, 0);
    sn_image_free(&image);
    return png->data || sn_fail(error, "there is no memory for it");
}
