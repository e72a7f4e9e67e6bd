// Any two convex shapes: GJK or EPA gives one point and the normal, and the outlines that face each other
// widen it to a patch.
#include "collision/contact/contact.h"

#define FLAT 0.995f // the cosine up to which a face counts as facing along the normal

static void cylinder_outline(sn_vec3 half, sn_vec3 direction, sn_outline *outline)
{
    float lean = sqrtf(direction.x * direction.x + direction.z * direction.z);
    // A corner of the cap goes at its lowest point, but stays put while the cap is level.
    sn_vec3 rim = lean > 0.01f ? sn_v3(direction.x * half.x / lean, 0, direction.z * half.x / lean)
                               : sn_v3(half.x, 0, 0);
    if (lean > fabsf(direction.y)) {
        outline->count = 2;
        outline->points[0] = sn_v3(rim.x, -half.y, rim.z);
        outline->points[1] = sn_v3(rim.x, half.y, rim.z);
        return;
    }
    outline->count = 8;
    outline->normal = sn_v3(0, copysignf(1, direction.y), 0);
    for (int i = 0; i < 8; i++) {
        outline->points[i] = sn_vec3_add_scaled(rim, outline->normal, half.y);
        rim = sn_vec3_scale(sn_vec3_add(rim, sn_vec3_cross(outline->normal, rim)), 0.70710678f);
    }
}

void sn_support_outline(const sn_convex *convex, const sn_placement *placement, sn_vec3 direction,
                        sn_outline *outline)
{
    sn_vec3 local = sn_unplace_vector(placement, direction);
    sn_small_polytope storage;
    const sn_polytope *polytope;
    switch (convex->type) {
    case SN_CONVEX_BOX:
    case SN_CONVEX_HULL:
        polytope = sn_convex_polytope(convex, &storage);
        sn_face_outline(polytope, sn_polytope_facing(polytope, local), placement, outline);
        return;
    case SN_CONVEX_TRIANGLE:
        polytope = sn_triangle_polytope(&storage, convex->corners, sn_triangle_normal(convex->corners));
        sn_face_outline(polytope, sn_vec3_dot(polytope->planes[0].normal, local) < 0, placement, outline);
        return;
    case SN_CONVEX_CYLINDER:
        outline->normal = SN_VEC3_ZERO;
        cylinder_outline(convex->half, local, outline);
        break;
    default:
        outline->normal = SN_VEC3_ZERO;
        outline->count = convex->half.y > 0 ? 2 : 1;
        outline->points[0] = sn_vec3_negate(convex->half);
        outline->points[1] = convex->half;
    }
    outline->normal = sn_place_vector(placement, outline->normal);
    for (int i = 0; i < outline->count; i++)
        outline->points[i] = sn_place_point(placement, outline->points[i]);
}

static sn_segment leading_side(const sn_outline *outline, sn_vec3 direction)
{
    int best = 0;
    float farthest = -SN_FAR;
    for (int i = 0; i < outline->count; i++) {
        sn_vec3 ends = sn_vec3_add(outline->points[i], outline->points[(i + 1) % outline->count]);
        best = sn_vec3_dot(ends, direction) > farthest ? i : best;
        farthest = sn_maxf(sn_vec3_dot(ends, direction), farthest);
    }
    return sn_segment_between(outline->points[best], outline->points[(best + 1) % outline->count]);
}

static void widen(const sn_convex_pair *pair, float margin, sn_manifold *manifold)
{
    sn_vec3 normal = manifold->normal, back = sn_vec3_negate(normal);
    sn_outline a, b;
    sn_support_outline(pair->a, &SN_IDENTITY_PLACEMENT, normal, &a);
    sn_support_outline(pair->b, &pair->b_in_a, back, &b);
    float facing_a = sn_vec3_dot(a.normal, normal), facing_b = sn_vec3_dot(b.normal, back);
    if (sn_maxf(facing_a, facing_b) < FLAT) {
        sn_widen_along_segments(leading_side(&a, normal), pair->a->radius, leading_side(&b, back),
                                pair->b->radius, margin, manifold);
        return;
    }
    sn_manifold patch;
    if (facing_a > facing_b + 1e-5f) {
        sn_clip_outlines(&a, &b, pair->b->radius, margin, &patch);
    } else {
        sn_clip_outlines(&b, &a, pair->a->radius, margin, &patch);
        patch.normal = sn_vec3_negate(patch.normal);
    }
    // The patch may have missed the deepest point, at a rim or beyond the face's edge.
    if (patch.point_count > 1 && sn_manifold_separation(&patch) < manifold->points[0].separation + 0.002f)
        *manifold = patch;
}

float sn_collide_general(const sn_convex_pair *pair, float margin, sn_manifold *manifold)
{
    sn_separation nearest = sn_convex_separation(pair);
    manifold->point_count = 0;
    if (nearest.distance > margin)
        return nearest.distance;
    sn_set_single_point(manifold, nearest.normal, nearest.point_a, nearest.distance);
    if (pair->a->type != SN_CONVEX_SPHERE && pair->b->type != SN_CONVEX_SPHERE)
        widen(pair, margin, manifold);
    return nearest.distance;
}
