#include "collision/convex/convex.h"

#define LEVEL 1e-3f // a slope

sn_vec3 sn_convex_center(const sn_convex *convex)
{
    if (convex->type == SN_CONVEX_HULL)
        return convex->hull->center;
    if (convex->type != SN_CONVEX_TRIANGLE)
        return (sn_vec3){0, 0, 0};
    const sn_vec3 *corners = convex->corners;
    return sn_vec3_scale(sn_vec3_add(sn_vec3_add(corners[0], corners[1]), corners[2]), 1.0f / 3);
}

static sn_aabb hull_bounds(const sn_polytope *hull, const sn_placement *placement)
{
    sn_point_lanes low = sn_place_vectors(placement, hull->vertex_lanes[0]), high = low;
    for (int block = 1; block * 4 < hull->vertex_count; block++) {
        sn_point_lanes at = sn_place_vectors(placement, hull->vertex_lanes[block]);
        low =
            (sn_point_lanes){sn_lanes_min(low.x, at.x), sn_lanes_min(low.y, at.y), sn_lanes_min(low.z, at.z)};
        high = (sn_point_lanes){sn_lanes_max(high.x, at.x), sn_lanes_max(high.y, at.y),
                                sn_lanes_max(high.z, at.z)};
    }
    sn_vec3 back = {sn_lanes_largest(-low.x)[0], sn_lanes_largest(-low.y)[0], sn_lanes_largest(-low.z)[0]},
            on = {sn_lanes_largest(high.x)[0], sn_lanes_largest(high.y)[0], sn_lanes_largest(high.z)[0]};
    return (sn_aabb){sn_vec3_sub(placement->origin, back), sn_vec3_add(placement->origin, on)};
}

static sn_aabb cylinder_bounds(sn_vec3 half, const sn_placement *placement)
{
    sn_vec3 x = placement->x, z = placement->z;
    sn_vec3 disc = {sqrtf(x.x * x.x + z.x * z.x), sqrtf(x.y * x.y + z.y * z.y), sqrtf(x.z * x.z + z.z * z.z)};
    return sn_aabb_around(placement->origin,
                          sn_vec3_add_scaled(sn_vec3_scale(disc, half.x), sn_vec3_abs(placement->y), half.y));
}

sn_aabb sn_convex_bounds(const sn_convex *convex, const sn_placement *placement)
{
    switch (convex->type) {
    case SN_CONVEX_HULL:
        return hull_bounds(convex->hull, placement);
    case SN_CONVEX_CYLINDER:
        return cylinder_bounds(convex->half, placement);
    case SN_CONVEX_TRIANGLE: {
        sn_aabb box = SN_AABB_EMPTY;
        for (int i = 0; i < 3; i++)
            box = sn_aabb_include(box, sn_place_point(placement, convex->corners[i]));
        return box;
    }
    default: {
        sn_vec3 rounding = {convex->radius, convex->radius, convex->radius};
        return sn_aabb_around(placement->origin,
                              sn_vec3_add(sn_place_extents(placement, convex->half), rounding));
    }
    }
}

sn_vec3 sn_convex_face_normal(const sn_convex *convex, sn_vec3 normal)
{
    switch (convex->type) {
    case SN_CONVEX_BOX: {
        int axis = sn_largest_axis(sn_vec3_abs(normal));
        return sn_axis_vector(axis, copysignf(1, sn_vec3_at(normal, axis)));
    }
    case SN_CONVEX_HULL:
        return convex->hull->planes[sn_polytope_facing(convex->hull, normal)].normal;
    case SN_CONVEX_CYLINDER:
        if (normal.y * normal.y > 0.5f)
            return (sn_vec3){0, copysignf(1, normal.y), 0};
        return sn_vec3_normalize((sn_vec3){normal.x, 0, normal.z});
    case SN_CONVEX_TRIANGLE: {
        sn_vec3 front = sn_triangle_normal(convex->corners);
        return sn_vec3_dot(front, normal) < 0 ? sn_vec3_negate(front) : front;
    }
    default:
        return normal;
    }
}

// Takes in an edge that leaves the outermost point.
static inline void add_if_level(sn_feature *feature, sn_vec3 edge, sn_vec3 direction)
{
    float rise = sn_vec3_dot(edge, direction), squared = sn_vec3_length_squared(edge);
    if (rise * rise >= LEVEL * LEVEL * squared)
        return;
    feature->kind = feature->kind == SN_FEATURE_POINT ? SN_FEATURE_LINE : SN_FEATURE_FACE;
    feature->along = sn_vec3_scale(edge, 1 / sqrtf(squared));
}

sn_feature sn_convex_feature(const sn_convex *convex, sn_vec3 direction)
{
    sn_feature feature = {SN_FEATURE_POINT};
    if (convex->type == SN_CONVEX_HULL) {
        const sn_polytope *hull = convex->hull;
        int vertex = sn_polytope_support(hull, direction);
        for (int i = hull->spoke_starts[vertex]; i < hull->spoke_starts[vertex + 1]; i++)
            add_if_level(&feature, sn_polytope_edge_segment(hull, hull->spokes[i] / 2).span, direction);
    } else if (convex->type == SN_CONVEX_TRIANGLE) {
        for (int k = 0; k < 3; k++)
            add_if_level(&feature, sn_vec3_sub(convex->corners[(k + 1) % 3], convex->corners[k]), direction);
    } else if (convex->type != SN_CONVEX_SPHERE) {
        if (convex->type != SN_CONVEX_CAPSULE) {
            add_if_level(&feature, SN_VEC3_X, direction);
            add_if_level(&feature, SN_VEC3_Z, direction);
        }
        if (convex->type == SN_CONVEX_CYLINDER && feature.kind == SN_FEATURE_LINE)
            feature.kind = SN_FEATURE_POINT;
        add_if_level(&feature, SN_VEC3_Y, direction);
    }
    return feature;
}

float sn_convex_gap_along(const sn_convex_pair *pair, sn_vec3 direction)
{
    return -sn_convex_own_reach(pair->a, direction) -
           sn_convex_reach(pair->b, &pair->b_in_a, sn_vec3_negate(direction));
}
