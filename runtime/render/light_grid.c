#include "render/light_grid.h"

#include <string.h>

typedef struct pair {
    uint16_t cell, light;
} pair;

int sn_light_grid_slice(float depth)
{
    return sn_mini((int)(log2f(sn_maxf(depth, 1)) * SN_GRID_SLICES_PER_OCTAVE), SN_GRID_SLICES - 1);
}

static float slice_start(int slice)
{
    return slice == 0 ? 0 : exp2f((float)slice / SN_GRID_SLICES_PER_OCTAVE);
}

float sn_light_bounds(const sn_light_item *light, sn_vec3 *center)
{
    *center = light->position;
    if (light->angle >= SN_PI / 2)
        return light->range;
    bool is_wide = light->angle > SN_PI / 4;
    float ahead = light->range * (is_wide ? cosf(light->angle) : 0.5f / cosf(light->angle));
    *center = sn_vec3_add_scaled(light->position, light->direction, ahead);
    return is_wide ? light->range * sinf(light->angle) : ahead;
}

// The squared distance, along one axis, from a point to each strip of cells between two depths, at which the
// view reaches `nearer` and `farther` to each side.
static void measure_strips(float at, float nearer, float farther, int count, float *squared)
{
    for (int i = 0; i < count; i++) {
        float low = 2 * (float)i / (float)count - 1, high = low + 2 / (float)count;
        float gap =
            sn_maxf(sn_minf(low * nearer, low * farther) - at, at - sn_maxf(high * nearer, high * farther));
        squared[i] = gap > 0 ? gap * gap : 0;
    }
}

// `center` is in the view's axes.
static void add_sphere(sn_light_grid *grid, sn_vec3 center, float radius, const sn_draw_list *list,
                       uint16_t light)
{
    float slope = list->view.orthographic > 0 ? 0 : tanf(list->view.fov / 2),
          aspect = (float)list->width / (float)list->height;
    if (center.z + radius <= 0)
        return;
    int last = sn_light_grid_slice(center.z + radius);
    for (int slice = sn_light_grid_slice(center.z - radius); slice <= last; slice++) {
        const float depths[2] = {sn_maxf(slice_start(slice), center.z - radius),
                                 slice == last ? center.z + radius : slice_start(slice + 1)};
        float gap = center.z - sn_clampf(center.z, depths[0], depths[1]), left = radius * radius - gap * gap;
        float columns[SN_GRID_COLUMNS], rows[SN_GRID_ROWS];
        float nearer = list->view.orthographic / 2 + slope * depths[0],
              farther = list->view.orthographic / 2 + slope * depths[1];
        measure_strips(center.x, aspect * nearer, aspect * farther, SN_GRID_COLUMNS, columns);
        measure_strips(center.y, nearer, farther, SN_GRID_ROWS, rows);
        for (int row = 0; row < SN_GRID_ROWS; row++) {
            for (int column = 0; rows[row] <= left && column < SN_GRID_COLUMNS; column++) {
                pair *found =
                    rows[row] + columns[column] <= left ? SN_BUFFER_ADD(&grid->pairs, pair, 1) : NULL;
                if (found)
                    *found = (pair){(uint16_t)sn_light_grid_cell(column, row, slice), light};
            }
        }
    }
}

static void sort_by_cell(sn_light_grid *grid)
{
    const pair *pairs = grid->pairs.items;
    uint16_t *lights = SN_BUFFER_ADD(&grid->lights, uint16_t, grid->pairs.count);
    if (!lights)
        return;
    for (size_t i = 0; i < grid->pairs.count; i++)
        grid->starts[pairs[i].cell]++;
    for (int cell = 0; cell < SN_GRID_CELLS; cell++)
        grid->starts[cell + 1] += grid->starts[cell];
    for (size_t i = grid->pairs.count; i-- > 0;)
        lights[--grid->starts[pairs[i].cell]] = pairs[i].light;
}

void sn_light_grid_fill(sn_light_grid *grid, const sn_draw_list *list)
{
    memset(grid->starts, 0, sizeof grid->starts);
    grid->pairs.count = grid->lights.count = 0;
    sn_view_axes axes = sn_view_get_axes(&list->view);
    const sn_light_item *lights = list->lights.items;
    for (size_t i = 0; i < list->lights.count; i++) {
        sn_vec3 center;
        float radius = sn_light_bounds(&lights[i], &center);
        center = sn_vec3_sub(center, list->view.position);
        center = sn_v3(sn_vec3_dot(center, axes.right), sn_vec3_dot(center, axes.up),
                       sn_vec3_dot(center, axes.forward));
        add_sphere(grid, center, radius, list, (uint16_t)i);
    }
    sort_by_cell(grid);
}

void sn_light_grid_free(sn_light_grid *grid)
{
    sn_buffer_free(&grid->lights);
    sn_buffer_free(&grid->pairs);
}
