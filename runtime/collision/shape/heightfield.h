// A height field's triangles, made on demand. Cell (column, row) has the triangles 2 * cell and 2 * cell + 1,
// and the leaves of the hierarchy are square tiles of cells.
#pragma once

#include "collision/shape/shape.h"

// Half-open ranges of cells.
typedef struct sn_cell_range {
    int column, end_column, row, end_row;
} sn_cell_range;

sn_cell_range sn_heightfield_tile(const sn_heightfield_data *field, uint32_t tile);
sn_aabb sn_heightfield_box(const sn_heightfield_data *field, sn_cell_range cells);
void sn_heightfield_corners(const sn_heightfield_data *field, uint32_t triangle, sn_vec3 corners[3]);
bool sn_heightfield_wing(const sn_heightfield_data *field, uint32_t triangle, int edge, sn_vec3 *wing);
