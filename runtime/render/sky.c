#include "render/sky.h"

#include "core/color.h"

#include <sinew/model/limits.h>

#include <stb_image.h>

#include <limits.h>
#include <stdlib.h>
#include <string.h>

enum { WIDTH = SN_SKY_BLUR_WIDTH, HEIGHT = SN_SKY_BLUR_HEIGHT };

// Three mantissas of nine bits, with one exponent.
static uint32_t pack(sn_vec3 color)
{
    color = sn_vec3_min(color, sn_vec3_splat(65408));
    int exponent;
    frexpf(sn_maxf(sn_vec3_largest(color), 0x1p-16f), &exponent);
    float scale = ldexpf(1, 9 - exponent);
    uint32_t packed = (uint32_t)(exponent + 15) << 27;
    for (int i = 0; i < 3; i++)
        packed |= (uint32_t)sn_mini((int)(sn_vec3_at(color, i) * scale + 0.5f), 511) << 9 * i;
    return packed;
}

static sn_vec3 texel_at(const sn_sky_level *level, int x, int y)
{
    uint32_t packed = level->texels[(size_t)y * (size_t)level->width + (size_t)x];
    sn_vec3 mantissas = {(float)(packed & 511), (float)(packed >> 9 & 511), (float)(packed >> 18 & 511)};
    return sn_vec3_scale(mantissas, (float)(1U << (packed >> 27)) * 0x1p-24f);
}

// The mean of what one texel of a picture of another size covers.
static sn_vec3 resample(const sn_sky_level *from, int x, int y, int width, int height)
{
    int left = x * from->width / width, right = sn_maxi((x + 1) * from->width / width, left + 1);
    int top = y * from->height / height, bottom = sn_maxi((y + 1) * from->height / height, top + 1);
    sn_vec3 sum = {0};
    for (int row = top; row < bottom; row++)
        for (int column = left; column < right; column++)
            sum = sn_vec3_add(sum, texel_at(from, column, row));
    return sn_vec3_scale(sum, 1 / (float)((right - left) * (bottom - top)));
}

static sn_sky_level *add_level(sn_sky *sky, int width, int height)
{
    uint32_t *texels = sky ? calloc((size_t)width * (size_t)height, sizeof *texels) : NULL;
    if (!texels)
        return NULL;
    sky->levels[sky->level_count] = (sn_sky_level){width, height, texels};
    return &sky->levels[sky->level_count++];
}

static bool add_mipmaps(sn_sky *sky)
{
    for (const sn_sky_level *from = sky->levels; from->width > 1 || from->height > 1; from++) {
        sn_sky_level *to = add_level(sky, sn_maxi(from->width / 2, 1), sn_maxi(from->height / 2, 1));
        if (!to)
            return false;
        for (int i = 0; i < to->width * to->height; i++)
            to->texels[i] = pack(resample(from, i % to->width, i / to->width, to->width, to->height));
    }
    return true;
}

// GGX's lobe seen head on, as the split-sum approximation has it (Karis, 2013), given the cosine between the
// mirror direction and the light.
static float lobe(float cosine, float roughness)
{
    float alpha_squared = roughness * roughness * roughness * roughness;
    float spread = (1 + cosine) / 2 * (alpha_squared - 1) + 1;
    return sn_maxf(cosine, 0) / (spread * spread);
}

// A weight depends only on the two rows and the columns between, so it serves a whole row.
static void blur_row(const sn_vec3 *source, float roughness, int y, uint32_t *row)
{
    sn_vec3 sums[WIDTH] = {0};
    float polar = SN_PI * ((float)y + 0.5f) / HEIGHT, total = 0;
    for (int other = 0; other < HEIGHT; other++) {
        float other_polar = SN_PI * ((float)other + 0.5f) / HEIGHT, area = sinf(other_polar);
        float along = cosf(polar) * cosf(other_polar), around = sinf(polar) * area;
        const sn_vec3 *line = source + (ptrdiff_t)other * WIDTH;
        for (int shift = 0; shift < WIDTH; shift++) {
            float weight = area * lobe(along + around * cosf(2 * SN_PI * (float)shift / WIDTH), roughness);
            total += weight;
            for (int x = 0; weight > 0 && x < WIDTH; x++)
                sums[x] =
                    sn_vec3_add_scaled(sums[x], line[x + shift - (x + shift < WIDTH ? 0 : WIDTH)], weight);
        }
    }
    for (int x = 0; x < WIDTH; x++)
        row[x] = pack(sn_vec3_scale(sums[x], 1 / total));
}

// Takes over a sky that has its first level, or failed to get it.
static sn_sky *finish(sn_sky *sky, sn_error *error)
{
    sn_vec3 *small = malloc(sizeof *small * WIDTH * HEIGHT);
    if (!small || !sky || sky->level_count == 0 || !add_mipmaps(sky)) {
        sn_fail(error, "there is not enough memory for it");
        sn_sky_destroy(sky);
        free(small);
        return NULL;
    }
    for (int i = 0; i < WIDTH * HEIGHT; i++)
        small[i] = resample(sky->levels, i % WIDTH, i / WIDTH, WIDTH, HEIGHT);
    for (int layer = 0; layer < SN_SKY_LAYERS; layer++)
        for (int y = 0; y < HEIGHT; y++)
            blur_row(small, (float)(layer + 1) / SN_SKY_LAYERS, y, sky->blurred[layer][y]);
    free(small);
    return sky;
}

sn_sky *sn_sky_from_image(const sn_image *image, sn_error *error)
{
    float linear[256][4];
    for (int i = 0; i < 256; i++)
        sn_color_to_linear((sn_color){(float)i / 255}, linear[i]);
    sn_sky *sky = calloc(1, sizeof *sky);
    sn_sky_level *level = add_level(sky, image->width, image->height);
    const uint8_t *pixel = image->pixels;
    for (int i = 0; level && i < image->width * image->height; i++, pixel += 4)
        level->texels[i] = pack(sn_v3(linear[pixel[0]][0], linear[pixel[1]][0], linear[pixel[2]][0]));
    return finish(sky, error);
}

bool sn_sky_is_radiance_file(const uint8_t *bytes, size_t size)
{
    return size > 2 && memcmp(bytes, "#?", 2) == 0;
}

// stb_image takes the end of a file for zeros, and so would accept one that is cut short, or never finish.
// This walks the rows as it will.
static bool has_all_rows(const uint8_t *bytes, size_t size, int width, int height)
{
    size_t at = 1;
    while (at < size && !(bytes[at - 1] == '\n' && bytes[at] == '\n'))
        at++;
    for (at++; at < size && bytes[at] != '\n';) // the line with the size
        at++;
    at++;
    for (int row = 0; row < height; row++) {
        if (at + 4 > size)
            return false;
        if (width < 8 || bytes[at] != 2 || bytes[at + 1] != 2 || bytes[at + 2] > 127) // not run-length coded
            return row == 0 && (size - at) / 4 >= (size_t)width * (size_t)height;
        at += 4;
        for (int left = 4 * width; left > 0;) {
            if (at >= size || bytes[at] == 0)
                return false;
            int code = bytes[at];
            left -= code > 128 ? code - 128 : code;
            at += code > 128 ? 2 : 1 + (size_t)code;
        }
    }
    return at <= size;
}

sn_sky *sn_sky_decode_radiance(const uint8_t *bytes, size_t size, sn_error *error)
{
    int width = 0, height = 0, channels;
    bool is_known = size <= INT_MAX && stbi_info_from_memory(bytes, (int)size, &width, &height, &channels);
    if (is_known && (width < 1 || height < 1 || width > SN_MAX_IMAGE_SIDE || height > SN_MAX_IMAGE_SIDE)) {
        sn_fail(error, "it is %d by %d pixels, and a side may have 1 to %d", width, height,
                SN_MAX_IMAGE_SIDE);
        return NULL;
    }
    float *pixels = is_known && has_all_rows(bytes, size, width, height)
                        ? stbi_loadf_from_memory(bytes, (int)size, &width, &height, &channels, 3)
                        : NULL;
    if (!pixels) {
        sn_fail(error, "it is damaged or cut short, or is not an RGBE file with its rows from the top");
        return NULL;
    }
    sn_sky *sky = calloc(1, sizeof *sky);
    sn_sky_level *level = add_level(sky, width, height);
    for (size_t i = 0; level && i < (size_t)width * (size_t)height; i++)
        level->texels[i] = pack(sn_v3(pixels[3 * i], pixels[3 * i + 1], pixels[3 * i + 2]));
    stbi_image_free(pixels);
    return finish(sky, error);
}

void sn_sky_destroy(sn_sky *sky)
{
    for (int i = 0; sky && i < sky->level_count; i++)
        free(sky->levels[i].texels);
    free(sky);
}
