// An array of any length that shaders read with `table_row`. WebGL 2 has no buffer textures, so it is a 2D
// texture of four floats to a texel.
#pragma once

#include "render/gl/functions.h"

// All zero is an empty one.
typedef struct sn_table {
    GLuint texture;
    int height;
} sn_table;

// `count` is in texels. Leaves the table bound to the texture unit.
void sn_table_upload(sn_table *table, int unit, const void *texels, size_t count);
void sn_table_free(sn_table *table);
