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

static bool walk_tile(void *user, uint32_t tile)
{
    tile_walk *walk = user;
    sn_cell_range cells = sn_heightfield_tile(walk->field, tile);
    for (int row = cells.row; row < cells.end_row; row++)
        for (int column = cells.column; column < cells.end_column; column++)
            if (!walk_cell(walk, column, row))
                return false;
    return true;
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
    return sn_bvh_query(shape->nodes, box, walk_tile, &walk);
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
    return sn_bvh_cast(shape->nodes, ray, half_extents, cast_tile, &walk);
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
