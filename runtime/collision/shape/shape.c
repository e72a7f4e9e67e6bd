#include "collision/shape/shape.h"

sn_shape *sn_shape_allocate(sn_heap *heap, sn_shape_type type, size_t data_size, sn_error *error)
{
    if (!sn_heap_admit(heap, sizeof(sn_shape) + data_size, error))
        return NULL;
    sn_shape *shape = SN_HEAP_NEW(heap, sn_shape, 1);
    shape->type = type;
    shape->convex.type = (sn_convex_type)type;
    shape->references = 1;
    shape->part_count = 1;
    shape->hash = type;
    return shape;
}

void sn_shape_build_nodes(sn_heap *heap, sn_shape *shape, sn_bvh_item *items, int count)
{
    // Not zeroed, since about half of it is never used.
    sn_bvh bvh = {sn_heap_resize(heap, NULL, (size_t)sn_bvh_max_nodes(count) * sizeof(sn_bvh_node)), 0,
                  SN_BVH_NONE, .is_lasting = true};
    sn_bvh_build(&bvh, sn_bvh_take_node(&bvh, SN_BVH_NONE), items, count, NULL);
    shape->nodes = sn_heap_resize(heap, bvh.nodes, (size_t)bvh.node_count * sizeof(sn_bvh_node));
    shape->bounds = SN_AABB_EMPTY;
    for (uint32_t lane = 0; lane < 4; lane++)
        shape->bounds = sn_aabb_union(shape->bounds, sn_bvh_lane_box(shape->nodes, lane));
    shape->max_extent = shape->radius =
        sn_vec3_length(sn_vec3_max(sn_vec3_abs(shape->bounds.min), sn_vec3_abs(shape->bounds.max)));
}

bool sn_shape_check_points(const sn_vec3 *points, int count, const char *what, sn_error *error)
{
    for (int i = 0; i < count; i++) {
        if (!sn_vec3_is_finite(points[i]) || sn_vec3_largest(sn_vec3_abs(points[i])) > SN_SHAPE_MAX_SIZE)
            return sn_fail(error, "point %d of the %s is not finite, or is over %g m from the origin", i + 1,
                           what, (double)SN_SHAPE_MAX_SIZE);
    }
    return true;
}

sn_mat3 sn_offset_inertia(sn_vec3 offset)
{
    sn_mat3 outer = {sn_vec3_scale(offset, -offset.x), sn_vec3_scale(offset, -offset.y),
                     sn_vec3_scale(offset, -offset.z)};
    return sn_mat3_add(sn_mat3_diagonal(sn_vec3_splat(sn_vec3_length_squared(offset))), outer);
}

sn_shape *sn_shape_retain(sn_shape *shape)
{
    shape->references++;
    return shape;
}

void sn_shape_release(sn_heap *heap, sn_shape *shape)
{
    if (!shape || --shape->references > 0)
        return;
    switch (shape->type) {
    case SN_SHAPE_HULL:
        sn_heap_free(heap, (void *)shape->convex.hull->outline_starts);
        sn_heap_free(heap, (void *)shape->convex.hull);
        break;
    case SN_SHAPE_COMPOUND:
        for (int i = 0; i < shape->part_count; i++)
            sn_shape_release(heap, shape->children[i].shape);
        sn_heap_free(heap, shape->children);
        break;
    case SN_SHAPE_MESH:
        sn_heap_free(heap, shape->mesh.vertices);
        sn_heap_free(heap, shape->mesh.triangles);
        break;
    case SN_SHAPE_HEIGHTFIELD:
        sn_heap_free(heap, shape->field.heights);
        break;
    default:
        break;
    }
    sn_heap_free(heap, shape->given_places);
    sn_heap_free(heap, shape->nodes);
    sn_heap_free(heap, shape);
}

sn_shape_type sn_shape_get_type(const sn_shape *shape)
{
    return shape->type;
}

const char *sn_shape_type_name(sn_shape_type type)
{
    static const char *const names[] = {"sphere",   "capsule",  "box",  "hull",
                                        "cylinder", "compound", "mesh", "heightfield"};
    return names[type];
}

bool sn_shape_is_convex(const sn_shape *shape)
{
    return shape->type < SN_SHAPE_COMPOUND;
}

bool sn_shape_is_solid(const sn_shape *shape)
{
    return shape->type < SN_SHAPE_MESH;
}

uint64_t sn_shape_hash(const sn_shape *shape)
{
    return shape->hash;
}

sn_mass_properties sn_shape_mass_properties(const sn_shape *shape)
{
    return shape->mass;
}

sn_aabb sn_shape_local_bounds(const sn_shape *shape)
{
    return shape->bounds;
}

sn_aabb sn_shape_bounds(const sn_shape *shape, sn_transform transform)
{
    if (shape->type == SN_SHAPE_SPHERE)
        return sn_aabb_around(transform.position, shape->bounds.max);
    sn_placement placement = sn_placement_from(transform);
    return sn_shape_is_convex(shape) ? sn_convex_bounds(&shape->convex, &placement)
                                     : sn_place_box(&placement, shape->bounds);
}

float sn_shape_min_extent(const sn_shape *shape)
{
    return shape->min_extent;
}

float sn_shape_max_extent(const sn_shape *shape)
{
    return shape->max_extent;
}

sn_vec3 sn_shape_size(const sn_shape *shape)
{
    return sn_aabb_size(shape->bounds);
}

float sn_shape_radius(const sn_shape *shape)
{
    return shape->type == SN_SHAPE_CYLINDER ? shape->convex.half.x : shape->convex.radius;
}

int sn_shape_child_count(const sn_shape *shape)
{
    return shape->type == SN_SHAPE_COMPOUND ? shape->part_count : 0;
}

sn_shape_child sn_shape_get_child(const sn_shape *shape, int index)
{
    return shape->children[index];
}
