// Draws what is see-through, from the farthest to the nearest: meshes, particles, billboards and trails.
#pragma once

#include "render/gl/meshes.h"
#include "render/sprite_quads.h"

typedef struct sn_transparent_pass {
    GLuint vertex_array, quad_buffer;
    sn_sprite_quads quads;
} sn_transparent_pass;

void sn_transparent_pass_init(sn_transparent_pass *pass);
void sn_transparent_pass_free(sn_transparent_pass *pass);

// Blending must be on, for colours that are multiplied by their alpha.
void sn_draw_transparent(sn_transparent_pass *pass, sn_mesh_passes *meshes, const sn_frame *frame);
