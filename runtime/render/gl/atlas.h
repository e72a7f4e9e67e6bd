// One texture of coverage that holds the glyphs and rounded corners in use, so that 2D takes few draw calls.
#pragma once

#include "render/cache.h"
#include "render/font.h"
#include "render/gl/functions.h"

// Anything larger is drawn by scaling up one of this size.
enum { SN_ATLAS_SIZE = 2048, SN_ATLAS_LARGEST = 256 };

typedef struct sn_sprite {
    int x, y, width, height; // in the texture
    int left, top;           // as for a glyph's bitmap
} sn_sprite;

typedef struct sn_atlas {
    GLuint texture;
    sn_cache sprites;
    int shelf_x, shelf_y, shelf_height;

    // Called before a full atlas is emptied, to draw whatever still refers to it.
    void (*before_reset)(void *user);
    void *user;
} sn_atlas;

void sn_atlas_init(sn_atlas *atlas, void (*before_reset)(void *user), void *user);
void sn_atlas_free(sn_atlas *atlas);

// `x` is where the pen stands, of which the fraction of a pixel is drawn into the sprite. What cannot be
// drawn is an empty sprite. A halo is the glyph made a little fatter. Each may bind the atlas's texture.
sn_sprite sn_atlas_glyph(sn_atlas *atlas, sn_font *font, uint32_t glyph, float pixel_size, float x,
                         bool halo);

// A disc of the radius, cut into quarters that are two full pixels apart.
sn_sprite sn_atlas_corners(sn_atlas *atlas, int radius);
