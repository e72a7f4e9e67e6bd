// Turns a draw list's particles, billboards and trails to face its view, and orders them from the farthest to
// the nearest: the groups within each layer, and the sprites within each group. It needs no OpenGL.
#pragma once

#include "render/panes.h"

// Laid out as sprite_vertex.glsl reads it. It runs between two ends, from the left of its image to the right.
typedef struct sn_quad {
    struct sn_quad_end {
        sn_vec3 middle;
        float u;
        sn_vec3 upward; // to its top corner
        float v;        // of the top for the first end, and of the bottom for the second
        float color[4]; // linear, times its alpha; the alpha is then 0 for one that adds
    } ends[2];
} sn_quad;

typedef struct sn_quad_run {
    const sn_sprite_group *group;
    double rank; // see panes.h
    size_t first, count;
} sn_quad_run;

// All zero is an empty one.
typedef struct sn_sprite_quads {
    sn_buffer quads;                                  // sn_quad
    sn_buffer runs;                                   // sn_quad_run, in the order of their quads
    sn_buffer order, layers, spare_quads, spare_runs; // scratch
} sn_sprite_quads;

void sn_sprite_quads_fill(sn_sprite_quads *quads, const sn_draw_list *list, const sn_panes *panes);
void sn_sprite_quads_free(sn_sprite_quads *quads);
