#include "render/gl/atlas.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { PEN_POSITIONS = 4, SIZES_PER_PIXEL = 4, BORDER = 1 };

void sn_atlas_init(sn_atlas *atlas, void (*before_reset)(void *user), void *user)
{
    *atlas = (sn_atlas){.sprites.release = free, .before_reset = before_reset, .user = user};
    gl.GenTextures(1, &atlas->texture);
    gl.BindTexture(GL_TEXTURE_2D, atlas->texture);
    gl.TexImage2D(GL_TEXTURE_2D, 0, GL_R8, SN_ATLAS_SIZE, SN_ATLAS_SIZE, 0, GL_RED, GL_UNSIGNED_BYTE, NULL);
    gl.TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
}

void sn_atlas_free(sn_atlas *atlas)
{
    gl.DeleteTextures(1, &atlas->texture);
    sn_cache_clear(&atlas->sprites);
}

static void make_room(sn_atlas *atlas, int width, int height)
{
    if (atlas->shelf_x + width > SN_ATLAS_SIZE) {
        atlas->shelf_y += atlas->shelf_height;
        atlas->shelf_x = atlas->shelf_height = 0;
    }
    if (atlas->shelf_y + height > SN_ATLAS_SIZE) {
        atlas->before_reset(atlas->user);
        sn_cache_clear(&atlas->sprites);
        atlas->shelf_x = atlas->shelf_y = atlas->shelf_height = 0;
    }
    if (height > atlas->shelf_height)
        atlas->shelf_height = height;
}

// The empty border keeps neighbours out of a filtered look-up.
static sn_sprite pack(sn_atlas *atlas, const sn_glyph_bitmap *bitmap)
{
    int width = bitmap->width + 2 * BORDER, height = bitmap->height + 2 * BORDER;
    uint8_t *padded = bitmap->width > 0 ? calloc((size_t)width, (size_t)height) : NULL;
    if (!padded)
        return (sn_sprite){0};
    for (ptrdiff_t row = 0; row < bitmap->height; row++)
        memcpy(padded + (row + BORDER) * width + BORDER, bitmap->coverage + row * bitmap->pitch,
               (size_t)bitmap->width);

    make_room(atlas, width, height);
    gl.BindTexture(GL_TEXTURE_2D, atlas->texture);
    gl.TexSubImage2D(GL_TEXTURE_2D, 0, atlas->shelf_x, atlas->shelf_y, width, height, GL_RED,
                     GL_UNSIGNED_BYTE, padded);
    free(padded);
    sn_sprite sprite = {atlas->shelf_x + BORDER,
                        atlas->shelf_y + BORDER,
                        bitmap->width,
                        bitmap->height,
                        bitmap->left,
                        bitmap->top};
    atlas->shelf_x += width;
    return sprite;
}

static sn_sprite remember(sn_atlas *atlas, sn_cache_key key, sn_sprite sprite)
{
    sn_sprite *kept = malloc(sizeof *kept);
    if (kept) {
        *kept = sprite;
        sn_cache_add(&atlas->sprites, key, kept);
    }
    return sprite;
}

static void raise_to(uint8_t *coverage, int least)
{
    if (*coverage < least)
        *coverage = (uint8_t)least;
}

// The glyph grown by a soft-edged disc, one axis at a time.
static sn_sprite pack_halo(sn_atlas *atlas, const sn_glyph_bitmap *bitmap, int reach)
{
    int width = bitmap->width + 2 * reach, height = bitmap->height + 2 * reach;
    uint8_t *wide = bitmap->width > 0 ? calloc(2 * (size_t)width, (size_t)height) : NULL;
    if (!wide)
        return (sn_sprite){0};
    uint8_t *halo = wide + (ptrdiff_t)width * height;
    for (int shift = -reach; shift <= reach; shift++) {
        int weight = 256 - 200 * shift * shift / (reach * reach);
        for (int y = 0; y < bitmap->height; y++)
            for (int x = 0; x < bitmap->width; x++)
                raise_to(&wide[y * width + x + reach + shift],
                         bitmap->coverage[y * bitmap->pitch + x] * weight / 256);
    }
    for (int shift = -reach; shift <= reach; shift++) {
        int weight = 256 - 200 * shift * shift / (reach * reach);
        for (int i = 0; i < width * bitmap->height; i++)
            raise_to(&halo[i + (reach + shift) * width], wide[i] * weight / 256);
    }
    sn_sprite sprite = pack(
        atlas, &(sn_glyph_bitmap){halo, width, height, width, bitmap->left - reach, bitmap->top + reach});
    free(wide);
    return sprite;
}

sn_sprite sn_atlas_glyph(sn_atlas *atlas, sn_font *font, uint32_t glyph, float pixel_size, float x, bool halo)
{
    uint64_t size = (uint64_t)lroundf(pixel_size * SIZES_PER_PIXEL);
    uint64_t position = (uint64_t)((x - floorf(x)) * PEN_POSITIONS);
    sn_cache_key key = {(uintptr_t)font, size << 40 | (uint64_t)halo << 39 | position << 32 | glyph};
    const sn_sprite *known = sn_cache_find(&atlas->sprites, key);
    if (known)
        return *known;

    sn_glyph_bitmap bitmap;
    bool drawn = sn_font_rasterize(font, glyph, (float)size / SIZES_PER_PIXEL,
                                   (float)position / PEN_POSITIONS, &bitmap);
    if (!drawn)
        return remember(atlas, key, (sn_sprite){0});
    return remember(atlas, key,
                    halo ? pack_halo(atlas, &bitmap, 2 + (int)(pixel_size / 32)) : pack(atlas, &bitmap));
}

sn_sprite sn_atlas_corners(sn_atlas *atlas, int radius)
{
    sn_cache_key key = {0, (uint64_t)radius};
    const sn_sprite *known = sn_cache_find(&atlas->sprites, key);
    if (known)
        return *known;

    int side = 2 * radius + 2;
    uint8_t *coverage = malloc((size_t)side * (size_t)side);
    if (!coverage)
        return (sn_sprite){0};
    for (int y = 0; y < side; y++) {
        for (int x = 0; x < side; x++) {
            float dx = fabsf((float)(x - radius) - 0.5f) - 1, dy = fabsf((float)(y - radius) - 0.5f) - 1;
            float inside = dx < 0 || dy < 0 ? 1 : (float)radius + 0.5f - hypotf(dx, dy);
            coverage[y * side + x] = (uint8_t)(255 * fminf(fmaxf(inside, 0), 1));
        }
    }
    sn_sprite sprite = pack(atlas, &(sn_glyph_bitmap){coverage, side, side, side, 0, 0});
    free(coverage);
    return remember(atlas, key, sprite);
}
