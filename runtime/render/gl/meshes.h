// The passes that draw a frame's meshes. Each culls, sorts, and draws every run of one mesh with one call.
#pragma once

#include "render/gl/frame.h"
#include "render/gl/table.h"

typedef struct sn_mesh_passes {
    GLuint instance_buffer, morphed_buffer;
    sn_table bones;
    GLuint shadow_framebuffer, shadow_maps;
    int shadow_size, shadow_layers;
    sn_buffer queue, instances; // of the pass being drawn
} sn_mesh_passes;

void sn_mesh_passes_init(sn_mesh_passes *passes);
void sn_mesh_passes_free(sn_mesh_passes *passes);

// Call it first: it uploads the bones too. Leaves its own framebuffer bound.
void sn_draw_shadow_maps(sn_mesh_passes *passes, const sn_frame *frame);

void sn_draw_opaque_meshes(sn_mesh_passes *passes, const sn_frame *frame);

// From the farthest to the nearest.
void sn_draw_transparent_meshes(sn_mesh_passes *passes, const sn_frame *frame);
