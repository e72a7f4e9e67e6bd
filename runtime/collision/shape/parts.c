// Finds a shape's convex parts, whatever kind of shape holds them.
#include "collision/shape/heightfield.h"

// One of `visit` and `visit_cast` is set.
typedef struct tile_walk {
    const sn_heightfield_data *field;
    sn_aabb box;
    bool (*visit)(void *user, uint32_t part);
    sn_ray ray;
    sn_vec3 half_extents;
    float (*visit_cast)(void *user, uint32_t part, float length);
    void *user;
} tile_walk;

static bool walk_cell(tile_walk *walk, int column, int row)
{
    sn_aabb box = sn_heightfield_box(walk->field, (sn_cell_range){column, column + 1, row, row + 1});
    uint32_t first = 2 * (uint32_t)(row * (walk->field->columns - 1) + column);
    if (walk->visit)
        return !sn_aabb_overlaps(box, walk->box) ||
               (walk->visit(walk->user, first) && walk->visit(walk->user, first + 1));
    if (sn_cast_meets_box(&walk->ray, walk->half_extents, box))
        for (uint32_t part = first; part < first + 2 && walk->ray.length >= 0; part++)
            walk->ray.length = walk->visit_cast(walk->user, part, walk->ray.length);
    return walk->ray.length >= 0;
}

static bool walk_cells(tile_walk *walk, sn_cell_range cells)
{
    for (int row = cells.row; row < cells.end_row; row++)
        for (int column = cells.column; column < cells.end_column; column++)
            if (!walk_cell(walk, column, row))
                return false;
    return true;
}

static bool walk_tile(void *user, uint32_t tile)
{
    tile_walk *walk = user;
    return walk_cells(walk, sn_heightfield_tile(walk->field, tile));
}

// The cell that holds a coordinate, from -1 to one past the last.
static int cell_at(const sn_heightfield_data *field, float coordinate, int samples, float slack)
{
    float place = coordinate / field->cell + 0.5f * (float)(samples - 1) + slack;
    return (int)sn_clampf(place + 1, 0, (float)samples) - 1;
}

// The cells under a box, if they are so few that the hierarchy would only be in the way.
static bool find_few_cells(const sn_heightfield_data *field, sn_aabb box, sn_cell_range *cells)
{
    const float slack = 0.01f; // of a cell, for rounding
    const int few = 16;
    *cells =
        (sn_cell_range){sn_maxi(cell_at(field, box.min.x, field->columns, -slack), 0),
                        sn_mini(cell_at(field, box.max.x, field->columns, slack) + 1, field->columns - 1),
                        sn_maxi(cell_at(field, box.min.z, field->rows, -slack), 0),
                        sn_mini(cell_at(field, box.max.z, field->rows, slack) + 1, field->rows - 1)};
    return (cells->end_column - cells->column) * (cells->end_row - cells->row) <= few;
}

static float cast_tile(void *user, uint32_t tile, float length)
{
    tile_walk *walk = user;
    walk->ray.length = length;
    walk_tile(walk, tile);
    return walk->ray.length;
}

bool sn_shape_query_parts(const sn_shape *shape, sn_aabb box, bool (*visit)(void *user, uint32_t part),
                          void *user)
{
    if (!shape->nodes)
        return !sn_aabb_overlaps(box, shape->bounds) || visit(user, 0);
    if (shape->type != SN_SHAPE_HEIGHTFIELD)
        return sn_bvh_query(shape->nodes, box, visit, user);
    tile_walk walk = {.field = &shape->field, .box = box, .visit = visit, .user = user};
    sn_cell_range cells;
    return find_few_cells(&shape->field, box, &cells) ? walk_cells(&walk, cells)
                                                      : sn_bvh_query(shape->nodes, box, walk_tile, &walk);
}

float sn_shape_cast_parts(const sn_shape *shape, const sn_ray *ray, sn_vec3 half_extents,
                          float (*visit)(void *user, uint32_t part, float length), void *user)
{
    if (!shape->nodes)
        return sn_cast_meets_box(ray, half_extents, shape->bounds) ? visit(user, 0, ray->length)
                                                                   : ray->length;
    if (shape->type != SN_SHAPE_HEIGHTFIELD)
        return sn_bvh_cast(shape->nodes, ray, half_extents, visit, user);
    tile_walk walk = {
        .field = &shape->field, .ray = *ray, .half_extents = half_extents, .visit_cast = visit, .user = user};
    sn_vec3 end = sn_vec3_add_scaled(ray->origin, ray->direction, sn_minf(ray->length, SN_FAR / 4));
    sn_aabb path =
        sn_aabb_union(sn_aabb_around(ray->origin, half_extents), sn_aabb_around(end, half_extents));
    sn_cell_range cells;
    if (!find_few_cells(&shape->field, path, &cells))
        return sn_bvh_cast(shape->nodes, ray, half_extents, cast_tile, &walk);
    walk_cells(&walk, cells);
    return walk.ray.length;
}

void sn_surface_corners(const sn_shape *surface, uint32_t triangle, sn_vec3 corners[3])
{
    if (surface->type == SN_SHAPE_HEIGHTFIELD) {
        sn_heightfield_corners(&surface->field, triangle, corners);
        return;
    }
    for (int k = 0; k < 3; k++)
        corners[k] = surface->mesh.vertices[surface->mesh.triangles[triangle].corners[k]];
}

bool sn_surface_wing(const sn_shape *surface, uint32_t triangle, int edge, sn_vec3 *wing)
{
    if (surface->type == SN_SHAPE_HEIGHTFIELD)
        return sn_heightfield_wing(&surface->field, triangle, edge, wing);
    uint32_t vertex = surface->mesh.triangles[triangle].wings[edge];
    if (vertex != SN_NO_WING)
        *wing = surface->mesh.vertices[vertex];
    return vertex != SN_NO_WING;
}

bool sn_surface_ends_at(const sn_shape *surface, const uint32_t *triangles, int count)
{
    bool ends = false;
    for (const uint32_t *at = triangles; at < triangles + count; at++)
        for (int edge = 0; edge < 3; edge++)
            ends |= surface->type == SN_SHAPE_MESH
                        ? surface->mesh.triangles[*at].wings[edge] == SN_NO_WING
                        : !sn_heightfield_wing(&surface->field, *at, edge, &(sn_vec3){0});
    return ends;
}
