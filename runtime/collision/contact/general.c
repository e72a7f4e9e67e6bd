// Any two convex shapes: GJK or EPA gives one point and the normal, and the outlines that face each other
// widen it to a patch.
#include "collision/contact/contact.h"

static sn_segment leading_side(const sn_outline *outline, sn_vec3 direction)
{
    int best = 0;
    float farthest = -SN_FAR;
    for (int i = 0; i < outline->count; i++) {
        float reach = sn_vec3_dot(sn_segment_point(sn_outline_side(outline, i), 0.5f), direction);
        best = reach > farthest ? i : best;
        farthest = sn_maxf(reach, farthest);
    }
    return sn_outline_side(outline, best);
}

static void widen(const sn_convex_pair *pair, float margin, sn_manifold *manifold)
{
    sn_vec3 normal = manifold->normal, back = sn_vec3_negate(normal);
    sn_outline a, b;
    sn_support_outline(pair->a, &SN_IDENTITY_PLACEMENT, normal, &a);
    sn_support_outline(pair->b, &pair->b_in_a, back, &b);
    float facing_a = sn_vec3_dot(a.normal, normal), facing_b = sn_vec3_dot(b.normal, back);
    bool a_is_reference = facing_a > facing_b + 1e-5f;
    sn_outline *reference = a_is_reference ? &a : &b, *incident = a_is_reference ? &b : &a, turned;
    const sn_convex *other = a_is_reference ? pair->b : pair->a;
    if (sn_maxf(facing_a, facing_b) >= SN_FACING) {
        // A cylinder's side meets a face along its lowest line. On another, rolling would seem to close the
        // gap.
        if (other->type == SN_CONVEX_CYLINDER && incident->count == 2) {
            sn_support_outline(other, a_is_reference ? &pair->b_in_a : &SN_IDENTITY_PLACEMENT,
                               sn_vec3_negate(reference->normal), &turned);
            incident = &turned;
        }
        sn_manifold patch;
        sn_clip_outlines(reference, incident, other->radius, margin, &patch);
        patch.normal = a_is_reference ? patch.normal : sn_vec3_negate(patch.normal);
        sn_prefer_patch(manifold, &patch);
        if (manifold->point_count > 1 || incident != &turned)
            return;
    }
    sn_widen_along_segments(leading_side(&a, normal), pair->a->radius, leading_side(&b, back),
                            pair->b->radius, margin, manifold);
}

float sn_collide_general(const sn_convex_pair *pair, float margin, sn_manifold *manifold)
{
    sn_separation nearest = sn_contact_separation(pair);
    manifold->point_count = 0;
    manifold->normal = nearest.normal;
    if (nearest.distance > margin)
        return nearest.distance;
    sn_set_single_point(manifold, nearest.normal, nearest.point_a, nearest.distance);
    if (pair->a->type != SN_CONVEX_SPHERE && pair->b->type != SN_CONVEX_SPHERE)
        widen(pair, margin, manifold);
    return nearest.distance;
}
