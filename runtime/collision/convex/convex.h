// Any convex shape, or one triangle, as a core grown by a radius. Functions of two of them work in the frame
// of the first, and take the placement of the second in it.
#pragma once

#include "collision/convex/polytope.h"

typedef enum sn_convex_type {
    SN_CONVEX_SPHERE = SN_SHAPE_SPHERE,
    SN_CONVEX_CAPSULE = SN_SHAPE_CAPSULE,
    SN_CONVEX_BOX = SN_SHAPE_BOX,
    SN_CONVEX_HULL = SN_SHAPE_HULL,
    SN_CONVEX_CYLINDER = SN_SHAPE_CYLINDER,
    SN_CONVEX_TRIANGLE,
} sn_convex_type;

typedef struct sn_convex {
    sn_convex_type type;
    float radius; // of a sphere or capsule; otherwise 0
    sn_vec3 half; // the core's half extents, for a primitive
    union {
        const sn_polytope *hull;
        const sn_vec3 *corners; // of a triangle
    };
} sn_convex;

typedef struct sn_convex_pair {
    const sn_convex *a, *b;
    sn_placement b_in_a;
} sn_convex_pair;

// The core's farthest point in a direction of any length.
static inline sn_vec3 sn_convex_support(const sn_convex *convex, sn_vec3 direction)
{
    sn_vec3 half = convex->half;
    switch (convex->type) {
    case SN_CONVEX_HULL:
        return convex->hull->vertices[sn_polytope_support(convex->hull, direction)];
    case SN_CONVEX_CYLINDER: {
        float across = sqrtf(direction.x * direction.x + direction.z * direction.z);
        float scale = across > 1e-18f ? half.x / across : 0;
        return (sn_vec3){direction.x * scale, copysignf(half.y, direction.y), direction.z * scale};
    }
    case SN_CONVEX_TRIANGLE: {
        const sn_vec3 *corners = convex->corners;
        float second = sn_vec3_dot(sn_vec3_sub(corners[1], corners[0]), direction);
        float third = sn_vec3_dot(sn_vec3_sub(corners[2], corners[0]), direction);
        if (second <= 0 && third <= 0)
            return corners[0];
        return corners[second >= third ? 1 : 2];
    }
    default:
        return (sn_vec3){copysignf(half.x, direction.x), copysignf(half.y, direction.y),
                         copysignf(half.z, direction.z)};
    }
}

static inline sn_vec3 sn_convex_placed_support(const sn_convex *convex, const sn_placement *placement,
                                               sn_vec3 direction)
{
    return sn_place_point(placement, sn_convex_support(convex, sn_unplace_vector(placement, direction)));
}

// How far the surface extends along a unit direction in its own axes.
static inline float sn_convex_own_reach(const sn_convex *convex, sn_vec3 direction)
{
    if (convex->type <= SN_CONVEX_BOX)
        return sn_vec3_dot(convex->half, sn_vec3_abs(direction)) + convex->radius;
    if (convex->type == SN_CONVEX_HULL)
        return sn_polytope_reach(convex->hull, direction);
    return sn_vec3_dot(sn_convex_support(convex, direction), direction) + convex->radius;
}

// The same for four directions at once, and a shape that is no triangle.
static inline sn_lanes sn_convex_reaches(const sn_convex *convex, sn_point_lanes directions)
{
    if (convex->type == SN_CONVEX_HULL)
        return -sn_polytope_lowest_along(convex->hull, sn_points_scale(directions, sn_lanes_splat(-1)));
    if (convex->type == SN_CONVEX_CYLINDER)
        return convex->half.y * sn_lanes_abs(directions.y) +
               convex->half.x * sn_lanes_sqrt(directions.x * directions.x + directions.z * directions.z);
    return sn_points_along(sn_points_abs(directions), convex->half) + convex->radius;
}

// For one direction, once it is placed.
static inline float sn_convex_reach(const sn_convex *convex, const sn_placement *placement, sn_vec3 direction)
{
    return sn_convex_own_reach(convex, sn_unplace_vector(placement, direction)) +
           sn_vec3_dot(placement->origin, direction);
}

// The core of a placed sphere or capsule.
static inline sn_segment sn_convex_axis(const sn_convex *convex, const sn_placement *placement)
{
    sn_vec3 half = sn_vec3_scale(placement->y, convex->half.y);
    return (sn_segment){sn_vec3_sub(placement->origin, half), sn_vec3_add(half, half)};
}

// A box or hull as a polytope.
static inline const sn_polytope *sn_convex_polytope(const sn_convex *convex, sn_small_polytope *storage)
{
    return convex->type == SN_CONVEX_HULL ? convex->hull : sn_box_polytope(storage, convex->half);
}

sn_vec3 sn_convex_center(const sn_convex *convex);
sn_aabb sn_convex_bounds(const sn_convex *convex, const sn_placement *placement);
// The normal of the flat face that best matches a surface normal, or `normal` itself on a curved surface.
sn_vec3 sn_convex_face_normal(const sn_convex *convex, sn_vec3 normal);

// What is outermost along a direction: a corner or a curved surface, a straight edge or side, or a flat face.
typedef struct sn_feature {
    enum { SN_FEATURE_POINT, SN_FEATURE_LINE, SN_FEATURE_FACE } kind;
    sn_vec3 along; // a line, at unit length
} sn_feature;

sn_feature sn_convex_feature(const sn_convex *convex, sn_vec3 direction);
// The gap between the shapes along a unit direction from a to b: never more than their true separation.
float sn_convex_gap_along(const sn_convex_pair *pair, sn_vec3 direction);

typedef struct sn_separation {
    float distance;           // between the surfaces; negative when they overlap
    sn_vec3 normal;           // from a to b
    sn_vec3 point_a, point_b; // on the surfaces
} sn_separation;

// Closest points, by GJK. False when the cores overlap, and then only the points are set.
bool sn_convex_closest(const sn_convex_pair *pair, sn_separation *separation);
// Closest points or, by EPA, the shortest way apart.
sn_separation sn_convex_separation(const sn_convex_pair *pair);
