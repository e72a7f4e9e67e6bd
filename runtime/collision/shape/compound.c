#include "collision/shape/shape.h"
#include "core/hash.h"

// Returns the number of convex parts, or 0 if refused.
static int count_parts(const sn_shape_child *children, int count, sn_error *error)
{
    int parts = 0;
    for (int i = 0; i < count && parts <= SN_COMPOUND_MAX_CHILDREN; i++) {
        const sn_shape_child *child = &children[i];
        if (!child->shape || !sn_shape_is_solid(child->shape))
            return sn_fail(
                error, "part %d of the compound must be a solid shape, not a mesh or a height field", i + 1);
        if (!sn_shape_check_points(&child->transform.position, 1, "", NULL) ||
            !sn_quat_is_finite(child->transform.rotation))
            return sn_fail(error, "part %d of the compound has a position or rotation out of range", i + 1);
        parts += child->shape->part_count;
    }
    if (parts < 1 || parts > SN_COMPOUND_MAX_CHILDREN)
        return sn_fail(error, "a compound needs from 1 to %d parts", SN_COMPOUND_MAX_CHILDREN);
    return parts;
}

static void flatten(const sn_shape_child *children, int count, sn_shape_child *parts)
{
    for (const sn_shape_child *child = children; child < children + count; child++) {
        sn_transform place = {child->transform.position, sn_quat_normalize(child->transform.rotation)};
        if (sn_shape_is_convex(child->shape)) {
            *parts++ = (sn_shape_child){sn_shape_retain(child->shape), place};
            continue;
        }
        for (int i = 0; i < child->shape->part_count; i++) {
            sn_shape_child inner = child->shape->children[i];
            *parts++ =
                (sn_shape_child){sn_shape_retain(inner.shape), sn_transform_mul(place, inner.transform)};
        }
    }
}

static sn_vec3 center_of(const sn_shape_child *part)
{
    return sn_transform_point(part->transform, part->shape->mass.center);
}

static void weigh(sn_shape *shape)
{
    sn_mass_properties *mass = &shape->mass;
    const sn_shape_child *end = shape->children + shape->part_count;
    for (const sn_shape_child *part = shape->children; part < end; part++) {
        mass->volume += part->shape->mass.volume;
        mass->center = sn_vec3_add_scaled(mass->center, center_of(part), part->shape->mass.volume);
    }
    mass->center = sn_vec3_scale(mass->center, 1 / mass->volume);
    shape->min_extent = SN_FAR;
    shape->max_extent = 0;
    for (const sn_shape_child *part = shape->children; part < end; part++) {
        sn_mat3 axes = sn_mat3_from_quat(part->transform.rotation);
        sn_mat3 own = sn_mat3_mul(sn_mat3_mul(axes, part->shape->mass.inertia), sn_mat3_transpose(axes));
        sn_vec3 offset = sn_vec3_sub(center_of(part), mass->center);
        sn_mat3 moved = sn_mat3_add(own, sn_mat3_scale(sn_offset_inertia(offset), part->shape->mass.volume));
        mass->inertia = sn_mat3_add(mass->inertia, moved);
        shape->min_extent = sn_minf(shape->min_extent, part->shape->min_extent);
        shape->max_extent = sn_maxf(shape->max_extent, sn_vec3_length(offset) + part->shape->max_extent);
    }
}

sn_shape *sn_shape_create_compound(sn_heap *heap, const sn_shape_child *children, int count, sn_error *error)
{
    int parts = count_parts(children, count, error);
    sn_shape *shape = parts ? sn_shape_allocate(heap, SN_SHAPE_COMPOUND, (size_t)parts * 196, error) : NULL;
    if (!shape)
        return NULL;
    shape->part_count = parts;
    shape->children = SN_HEAP_NEW(heap, sn_shape_child, parts);
    flatten(children, count, shape->children);
    if (parts > count) {
        uint32_t *place = shape->given_places = SN_HEAP_NEW(heap, uint32_t, parts);
        for (int i = 0; i < count; i++)
            for (int inner = 0; inner < children[i].shape->part_count; inner++)
                *place++ = (uint32_t)i;
    }

    sn_bvh_item *items = SN_HEAP_NEW(heap, sn_bvh_item, parts);
    for (int i = 0; i < parts; i++) {
        const sn_shape_child *part = &shape->children[i];
        items[i] = sn_bvh_item_from(sn_shape_bounds(part->shape, part->transform), (uint32_t)i);
        shape->hash = SN_HASH_VALUE(SN_HASH_VALUE(shape->hash, part->shape->hash), part->transform);
    }
    sn_shape_build_nodes(heap, shape, items, parts);
    sn_heap_free(heap, items);
    weigh(shape);
    return shape;
}
