// Closed forms for spheres and capsules, and the choice of method for every other pair of convex shapes.
#include "collision/contact/contact.h"

static float collide_rounded(const sn_convex_pair *pair, float margin, sn_manifold *manifold)
{
    sn_segment a = sn_convex_axis(pair->a, &SN_IDENTITY_PLACEMENT),
               b = sn_convex_axis(pair->b, &pair->b_in_a);
    float t_a, t_b = 0;
    if (pair->b->type == SN_CONVEX_SPHERE)
        t_a = sn_segment_nearest(a, b.start);
    else
        sn_segments_nearest(a, b, &t_a, &t_b);
    sn_vec3 on_a = sn_segment_point(a, t_a), gap = sn_vec3_sub(sn_segment_point(b, t_b), on_a);
    float distance = sn_vec3_length(gap), separation = distance - pair->a->radius - pair->b->radius;
    sn_vec3 normal = manifold->normal = distance > 1e-6f
                                            ? sn_vec3_scale(gap, 1 / distance)
                                            : sn_vec3_normalize_or(sn_vec3_cross(a.span, b.span), SN_VEC3_X);
    if (separation > margin)
        return separation;
    sn_set_single_point(manifold, normal, sn_vec3_add_scaled(on_a, normal, pair->a->radius), separation);
    if (pair->b->type == SN_CONVEX_CAPSULE)
        sn_widen_along_segments(a, pair->a->radius, b, pair->b->radius, margin, manifold);
    return separation;
}

static float collide_box_sphere(const sn_convex_pair *pair, float margin, sn_manifold *manifold)
{
    sn_vec3 center = pair->b_in_a.origin, half = pair->a->half;
    sn_vec3 gap = sn_vec3_sub(center, sn_vec3_min(sn_vec3_max(center, sn_vec3_negate(half)), half));
    float distance = sn_vec3_length(gap);
    sn_vec3 normal;
    if (distance > 1e-7f) {
        normal = sn_vec3_scale(gap, 1 / distance);
    } else {
        sn_vec3 heights = sn_vec3_sub(sn_vec3_abs(center), half);
        int axis = sn_largest_axis(heights);
        distance = sn_vec3_at(heights, axis);
        normal = sn_axis_vector(axis, copysignf(1, sn_vec3_at(center, axis)));
    }
    float separation = distance - pair->b->radius;
    manifold->normal = normal;
    if (separation <= margin)
        sn_set_single_point(manifold, normal, sn_vec3_add_scaled(center, normal, -distance), separation);
    return separation;
}

float sn_collide_convex(const sn_convex_pair *pair, float margin, sn_manifold *manifold)
{
    manifold->point_count = 0;
    sn_convex_type a = pair->a->type, b = pair->b->type;
    if (a <= SN_CONVEX_CAPSULE)
        return collide_rounded(pair, margin, manifold);
    if (a == SN_CONVEX_CYLINDER)
        return sn_collide_general(pair, margin, manifold);
    if (a == SN_CONVEX_BOX && b == SN_CONVEX_SPHERE)
        return collide_box_sphere(pair, margin, manifold);
    if (b <= SN_CONVEX_CAPSULE)
        return sn_collide_polytope_rounded(pair, margin, manifold);
    sn_small_polytope storage_a, storage_b;
    sn_polytope_pair polytopes = {sn_convex_polytope(pair->a, &storage_a),
                                  sn_convex_polytope(pair->b, &storage_b), &pair->b_in_a};
    float gap = sn_collide_polytopes(&polytopes, margin, manifold);
    return sn_misses_overlap(manifold, gap) ? sn_collide_general(pair, margin, manifold) : gap;
}

float sn_collide_parts(const sn_part_pair *pair, float margin, sn_manifold *manifold)
{
    const sn_convex_pair *convex = &pair->convex;
    if (pair->surface)
        return sn_collide_triangle(pair, margin, manifold);
    margin += sn_vec3_length(pair->motion);
    if (convex->a->type >= convex->b->type)
        return sn_collide_convex(convex, margin, manifold);
    sn_convex_pair swapped = {convex->b, convex->a, sn_placement_inverse(&convex->b_in_a)};
    float gap = sn_collide_convex(&swapped, margin, manifold);
    for (int i = 0; i < manifold->point_count; i++)
        manifold->points[i].offset = sn_place_point(&convex->b_in_a, manifold->points[i].offset);
    manifold->normal = sn_vec3_negate(sn_place_vector(&convex->b_in_a, manifold->normal));
    return gap;
}
