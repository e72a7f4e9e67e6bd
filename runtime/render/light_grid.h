// Clustered shading (Olsson, Billeter and Assarsson, 2012). The view is cut into cells, across the picture
// and in depth, and each cell lists the lights that reach into it. It needs no OpenGL.
#pragma once

#include "render/draw_items.h"

// As in lighting.glsl. The slices of depth grow by equal factors, and the first and last have no end.
enum { SN_GRID_COLUMNS = 16, SN_GRID_ROWS = 9, SN_GRID_SLICES = 24, SN_GRID_SLICES_PER_OCTAVE = 3 };
enum { SN_GRID_CELLS = SN_GRID_COLUMNS * SN_GRID_ROWS * SN_GRID_SLICES };

// All zero is an empty one.
typedef struct sn_light_grid {
    uint32_t starts[SN_GRID_CELLS + 1]; // of each cell's lights
    sn_buffer lights;                   // uint16_t: places in the draw list's
    sn_buffer pairs;                    // scratch
} sn_light_grid;

// Empty when memory has run out.
void sn_light_grid_fill(sn_light_grid *grid, const sn_draw_list *list);
void sn_light_grid_free(sn_light_grid *grid);

// Rows count from the bottom.
static inline int sn_light_grid_cell(int column, int row, int slice)
{
    return (slice * SN_GRID_ROWS + row) * SN_GRID_COLUMNS + column;
}

// `depth` is in metres along the view.
int sn_light_grid_slice(float depth);

// The smallest sphere around what a light reaches. Returns its radius.
float sn_light_bounds(const sn_light_item *light, sn_vec3 *center);
