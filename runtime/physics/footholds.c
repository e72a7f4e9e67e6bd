// Four points cannot span a many-sided overlap, as of two plates, and which four the narrow phase picks
// changes with the slightest tilt. A load near the rim would lose its support, tip, regain it, and so rock
// for ever. So a point that bears load is kept for as long as it lies between the two bodies.
#include "collision/shape/shape.h"
#include "physics/world.h"

#define SAME_PLACE 0.05f // of the patch's length
#define SLIDE 0.01f      // likewise: bodies that have slid farther need the points of their new overlap
#define OVERHANG 0.002f  // likewise: how far outside a body a kept point may be, apart from the separation

// How far a point is outside a convex body, at the least.
static float distance_outside(const sn_body *body, sn_vec3 point)
{
    const sn_convex *convex = &body->shape->convex;
    point = sn_quat_unrotate(body->rotation, point);
    if (convex->type == SN_CONVEX_CYLINDER)
        return sn_maxf(fabsf(point.y) - convex->half.y,
                       sqrtf(point.x * point.x + point.z * point.z) - convex->half.x);
    if (convex->type != SN_CONVEX_HULL)
        return sn_vec3_largest(sn_vec3_sub(sn_vec3_abs(point), convex->half)) - convex->radius;
    float most = -INFINITY;
    for (int i = 0; i < convex->hull->face_count; i++)
        most = sn_maxf(most, sn_height_above(convex->hull->planes[i], point));
    return most;
}

// The faces are flat, so the separation anywhere follows from that at three points.
static float separation_at(const sn_patch *patch, sn_vec3 *anchor)
{
    sn_vec3 origin = patch->points[0].anchor, to = sn_vec3_sub(*anchor, origin);
    sn_vec3 first = sn_vec3_sub(patch->points[1].anchor, origin),
            second = sn_vec3_sub(patch->points[2].anchor, origin);
    float area = sn_vec3_dot(sn_vec3_cross(first, second), patch->normal);
    float along_first = sn_vec3_dot(sn_vec3_cross(to, second), patch->normal) / area;
    float along_second = sn_vec3_dot(sn_vec3_cross(first, to), patch->normal) / area;
    *anchor = sn_vec3_add_scaled(sn_vec3_add_scaled(origin, first, along_first), second, along_second);
    float base = patch->points[0].separation;
    return base + along_first * (patch->points[1].separation - base) +
           along_second * (patch->points[2].separation - base);
}

// The bit of the deepest point, if it has sunk twice as far as the old ones, which are then not holding it
// up.
static unsigned sinking_point(const sn_patch *old, const sn_patch *patch)
{
    int deepest = 0;
    for (int i = 1; i < SN_MANIFOLD_MAX_POINTS; i++)
        deepest = patch->points[i].separation < patch->points[deepest].separation ? i : deepest;
    return (unsigned)(patch->points[deepest].separation < 2 * sn_minf(sn_patch_separation(old), 0))
           << deepest;
}

// The nearest unclaimed point, so that the patch keeps its span; or -1.
static int find_spare(const sn_patch *patch, unsigned claimed, sn_vec3 anchor)
{
    int spare = -1;
    float reach = INFINITY;
    for (int i = 0; i < SN_MANIFOLD_MAX_POINTS; i++) {
        float distance = sn_vec3_distance(patch->points[i].anchor, anchor);
        if (!(claimed >> i & 1) && distance < reach) {
            spare = i;
            reach = distance;
        }
    }
    return spare;
}

void sn_keep_footholds(const sn_body *a, const sn_body *b, const sn_patch *old, sn_patch *patch)
{
    float length = sn_vec3_distance(patch->points[0].anchor, patch->points[1].anchor);
    float near = SAME_PLACE * SAME_PLACE * length * length;
    unsigned claimed = 0, lost = 0;
    for (int i = 0; i < old->point_count; i++) {
        if (old->impulses[i] == 0)
            continue;
        unsigned heirs = 0;
        for (int k = 0; k < SN_MANIFOLD_MAX_POINTS; k++)
            heirs |=
                (unsigned)(sn_vec3_distance_squared(old->points[i].anchor, patch->points[k].anchor) < near)
                << k;
        claimed |= heirs;
        lost |= (unsigned)(heirs == 0) << i;
    }
    bool is_sliding = sn_vec3_distance(old->center_offset, patch->center_offset) > SLIDE * length;
    if (!lost || is_sliding || patch->source.time > 0 || !sn_shape_is_convex(a->shape) ||
        !sn_shape_is_convex(b->shape))
        return;
    const sn_patch fresh = *patch;
    claimed |= sinking_point(old, &fresh);
    for (int i = 0; i < old->point_count; i++) {
        int spare = find_spare(&fresh, claimed, old->points[i].anchor);
        if (!(lost >> i & 1) || spare < 0)
            continue;
        sn_vec3 anchor = old->points[i].anchor;
        float separation = separation_at(&fresh, &anchor), slack = OVERHANG * length + sn_maxf(separation, 0);
        if (distance_outside(a, sn_vec3_add(anchor, sn_vec3_sub(a->center, a->position))) <= slack &&
            distance_outside(b, sn_vec3_add(anchor, sn_vec3_sub(a->center, b->position))) <= slack) {
            patch->points[spare].anchor = anchor;
            patch->points[spare].separation = separation;
            claimed |= 1U << spare;
        }
    }
}
