#include "collision/shape/heightfield.h"

#include "core/hash.h"

#include <string.h>

enum { MAX_TILES = 1 << 16 };

// For each of a cell's two triangles, steps in (column, row) to its corners and to its wings.
static const int corner_steps[2][3][2] = {{{0, 0}, {0, 1}, {1, 0}}, {{1, 0}, {0, 1}, {1, 1}}};
static const int wing_steps[2][3][2] = {{{-1, 1}, {1, 1}, {1, -1}}, {{0, 0}, {0, 2}, {2, 0}}};

static sn_vec3 sample(const sn_heightfield_data *field, int column, int row)
{
    return sn_v3(((float)column - 0.5f * (float)(field->columns - 1)) * field->cell,
                 field->heights[row * field->columns + column],
                 ((float)row - 0.5f * (float)(field->rows - 1)) * field->cell);
}

static int tiles_along(int samples, int tile)
{
    return (samples - 2) / tile + 1;
}

sn_cell_range sn_heightfield_tile(const sn_heightfield_data *field, uint32_t tile)
{
    int across = tiles_along(field->columns, field->tile);
    int column = (int)tile % across * field->tile, row = (int)tile / across * field->tile;
    return (sn_cell_range){column, sn_mini(column + field->tile, field->columns - 1), row,
                           sn_mini(row + field->tile, field->rows - 1)};
}

sn_aabb sn_heightfield_box(const sn_heightfield_data *field, sn_cell_range cells)
{
    sn_aabb box = {sample(field, cells.column, cells.row), sample(field, cells.end_column, cells.end_row)};
    for (int row = cells.row; row <= cells.end_row; row++) {
        for (int column = cells.column; column <= cells.end_column; column++) {
            box.min.y = sn_minf(box.min.y, field->heights[row * field->columns + column]);
            box.max.y = sn_maxf(box.max.y, field->heights[row * field->columns + column]);
        }
    }
    return box;
}

void sn_heightfield_corners(const sn_heightfield_data *field, uint32_t triangle, sn_vec3 corners[3])
{
    int column = (int)(triangle / 2) % (field->columns - 1), row = (int)(triangle / 2) / (field->columns - 1);
    for (int k = 0; k < 3; k++) {
        const int *step = corner_steps[triangle % 2][k];
        corners[k] = sample(field, column + step[0], row + step[1]);
    }
}

bool sn_heightfield_wing(const sn_heightfield_data *field, uint32_t triangle, int edge, sn_vec3 *wing)
{
    const int *step = wing_steps[triangle % 2][edge];
    int column = (int)(triangle / 2) % (field->columns - 1) + step[0];
    int row = (int)(triangle / 2) / (field->columns - 1) + step[1];
    if (column < 0 || row < 0 || column >= field->columns || row >= field->rows)
        return false;
    *wing = sample(field, column, row);
    return true;
}

static bool check_field(const float *heights, int columns, int rows, float cell, sn_error *error)
{
    if (sn_mini(columns, rows) < 2 || sn_maxi(columns, rows) > SN_HEIGHTFIELD_MAX_SIDE)
        return sn_fail(error, "a height field needs from 2 to %d heights each way, not %d rows of %d",
                       SN_HEIGHTFIELD_MAX_SIDE, rows, columns);
    if (!(cell >= SN_SHAPE_MIN_SIZE && cell * (float)(sn_maxi(columns, rows) - 1) <= SN_SHAPE_MAX_SIZE))
        return sn_fail(
            error,
            "a height field's cell must be at least %g m and the field at most %g m wide; the cell is %g",
            (double)SN_SHAPE_MIN_SIZE, (double)SN_SHAPE_MAX_SIZE, (double)cell);
    for (int i = 0; i < columns * rows; i++)
        if (!(fabsf(heights[i]) <= SN_SHAPE_MAX_SIZE))
            return sn_fail(error, "height %d of row %d is out of range", i % columns + 1, i / columns + 1);
    return true;
}

sn_shape *sn_shape_create_heightfield(sn_heap *heap, const float *heights, int columns, int rows, float cell,
                                      sn_error *error)
{
    if (!check_field(heights, columns, rows, cell, error))
        return NULL;
    int tile = 2;
    while (tiles_along(columns, tile) * tiles_along(rows, tile) > MAX_TILES)
        tile *= 2;
    int tiles = tiles_along(columns, tile) * tiles_along(rows, tile);
    size_t size = (size_t)columns * (size_t)rows * sizeof(float);
    sn_shape *shape = sn_shape_allocate(heap, SN_SHAPE_HEIGHTFIELD, size + (size_t)tiles * 128, error);
    if (!shape)
        return NULL;
    shape->field =
        (sn_heightfield_data){memcpy(sn_heap_alloc(heap, size), heights, size), columns, rows, cell, tile};
    shape->part_count = 2 * (columns - 1) * (rows - 1);
    shape->hash = SN_HASH_VALUE(SN_HASH_VALUE(sn_hash_bytes(shape->hash, heights, size), columns), cell);

    sn_bvh_item *items = SN_HEAP_NEW(heap, sn_bvh_item, tiles);
    for (uint32_t i = 0; i < (uint32_t)tiles; i++)
        items[i] =
            sn_bvh_item_from(sn_heightfield_box(&shape->field, sn_heightfield_tile(&shape->field, i)), i);
    sn_shape_build_nodes(heap, shape, items, tiles);
    sn_heap_free(heap, items);
    return shape;
}
