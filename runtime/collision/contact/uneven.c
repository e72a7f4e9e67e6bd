// On uneven ground the points that span the most are not those that bear, and a body that rested on them
// would rock for ever. What bears is a facet of the points' lower convex hull, which is found by gift
// wrapping.
#include "collision/contact/contact.h"

#define LEVEL 2e-4f // metres: of points that are this nearly as low, the farther serves better

// The separation as a linear function of place.
typedef struct incline {
    sn_manifold_point origin;
    sn_vec3 gradient;
} incline;

static float height_over(const incline *plane, const sn_manifold_point *at)
{
    return at->separation - plane->origin.separation -
           sn_vec3_dot(sn_vec3_sub(at->offset, plane->origin.offset), plane->gradient);
}

// Tilts the plane about a level line until it meets a point.
static void tilt_to(incline *plane, sn_vec3 across, const sn_manifold_point *at)
{
    float run = sn_vec3_dot(sn_vec3_sub(at->offset, plane->origin.offset), across);
    plane->gradient = sn_vec3_add_scaled(plane->gradient, across, height_over(plane, at) / run);
}

static sn_vec3 way_to(const incline *plane, const sn_manifold_point *at, sn_vec3 normal)
{
    return sn_vec3_reject(sn_vec3_sub(at->offset, plane->origin.offset), normal);
}

static bool has_point_beneath(const sn_manifold_point *points, int count, const sn_manifold *manifold)
{
    incline plane = {manifold->points[0]};
    sn_vec3 along = way_to(&plane, &manifold->points[1], manifold->normal);
    tilt_to(&plane, along, &manifold->points[1]);
    tilt_to(&plane, sn_vec3_cross(manifold->normal, along), &manifold->points[2]);
    for (const sn_manifold_point *at = points; at < points + count; at++)
        if (height_over(&plane, at) < -LEVEL)
            return true;
    return false;
}

// The first point that the plane meets as it tilts up on one side, or on any if `across` is zero. NULL if
// none.
static const sn_manifold_point *first_met(const incline *plane, sn_vec3 across, sn_vec3 normal,
                                          const sn_manifold_point *points, int count)
{
    const sn_manifold_point *first = NULL;
    float most = 0;
    for (const sn_manifold_point *at = points; at < points + count; at++) {
        sn_vec3 way = way_to(plane, at, normal);
        float run = sn_vec3_equal(across, SN_VEC3_ZERO) ? sn_vec3_length(way) : sn_vec3_dot(way, across);
        float flatness = run / (sn_maxf(height_over(plane, at), 0) + LEVEL);
        if (run > LEVEL && flatness > most) {
            most = flatness;
            first = at;
        }
    }
    return first;
}

void sn_reduce_uneven_points(const sn_manifold_point *points, int count, sn_manifold *manifold)
{
    sn_reduce_points(points, count, manifold);
    if (manifold->point_count < 3 || count <= manifold->point_count ||
        !has_point_beneath(points, count, manifold))
        return;
    incline plane = {points[0]};
    for (const sn_manifold_point *at = points; at < points + count; at++)
        plane.origin = at->separation < plane.origin.separation ? *at : plane.origin;
    sn_vec3 normal = manifold->normal;
    const sn_manifold_point *second = first_met(&plane, SN_VEC3_ZERO, normal, points, count);
    if (!second)
        return;
    sn_vec3 along = sn_vec3_normalize(way_to(&plane, second, normal));
    tilt_to(&plane, along, second);
    *manifold = (sn_manifold){normal, 2, {plane.origin, *second}};
    for (int side = -1; side <= 1; side += 2) {
        const sn_manifold_point *next = first_met(
            &plane, sn_vec3_scale(sn_vec3_cross(normal, along), (float)side), normal, points, count);
        if (next)
            manifold->points[manifold->point_count++] = *next;
    }
}
