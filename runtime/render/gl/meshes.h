// Draws a frame's meshes. A pass queues those that it sees; they are sorted, and every run of one mesh and
// material is drawn with one call.
#pragma once

#include "render/gl/frame.h"
#include "render/gl/table.h"
#include "render/panes.h"

typedef struct sn_mesh_passes {
    GLuint instance_buffer, morphed_buffer;
    sn_table bones;
    sn_buffer queue, instances; // of the pass being drawn
    size_t drawn;               // of the queue
} sn_mesh_passes;

void sn_mesh_passes_init(sn_mesh_passes *passes);
void sn_mesh_passes_free(sn_mesh_passes *passes);

// Call it first: it uploads the bones and morphs.
void sn_mesh_passes_begin(sn_mesh_passes *passes, const sn_frame *frame);

bool sn_casts_shadow(const sn_draw_list *list, const sn_mesh_item *item);

// Draws these casters into the bound map. `map_from_world` is 4 by 4, and gives clip space. A light may be
// inside a character, as the sun may not.
void sn_draw_casters(sn_mesh_passes *passes, const sn_frame *frame, const sn_mesh_item *const *casters,
                     size_t count, const float *map_from_world, bool from_a_light);

void sn_draw_opaque_meshes(sn_mesh_passes *passes, const sn_frame *frame);

// The transparent ones are drawn by their ranks among the panes, and other things may come between. Each
// call of the second draws those that are left and have at least that rank.
void sn_queue_transparent_meshes(sn_mesh_passes *passes, const sn_frame *frame, sn_panes *panes);
void sn_draw_transparent_meshes(sn_mesh_passes *passes, const sn_frame *frame, double rank);

// The highest rank that is left, or -1.
double sn_next_mesh_rank(const sn_mesh_passes *passes);
