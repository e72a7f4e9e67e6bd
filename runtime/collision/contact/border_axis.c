// Seen along a side of a triangle, a polytope is a convex polygon and the side is a point. The polygon's edge
// that passes over that point is found by walking from its lowest corner, which is far less work than GJK.
#include "collision/contact/contact.h"

// The neighbour of a vertex that rises least on the way inward; -1 if none lies that way.
static int next_inward(const sn_polytope *polytope, int vertex, sn_vec3 inward, sn_vec3 up)
{
    int next = -1;
    float least = SN_FAR;
    for (int i = polytope->spoke_starts[vertex]; i < polytope->spoke_starts[vertex + 1]; i++) {
        int other = polytope->edges[polytope->spokes[i] / 2].vertices[1 - polytope->spokes[i] % 2];
        sn_vec3 span = sn_vec3_sub(polytope->vertices[other], polytope->vertices[vertex]);
        float run = sn_vec3_dot(span, inward), slope = run > 0 ? sn_vec3_dot(span, up) / run : SN_FAR;
        next = slope < least ? other : next;
        least = sn_minf(slope, least);
    }
    return next;
}

// From the polytope towards the side; zero if it does not pass over the side's line.
static sn_vec3 axis_over_side(const sn_polytope *polytope, int lowest, sn_segment side, sn_vec3 up)
{
    sn_vec3 inward = sn_vec3_cross(up, side.span);
    const sn_vec3 *at = polytope->vertices;
    float line = sn_vec3_dot(side.start, inward);
    if (sn_vec3_dot(at[lowest], inward) >= line)
        return SN_VEC3_ZERO;
    for (int from = lowest, steps = 0; steps < polytope->vertex_count; steps++) {
        int to = next_inward(polytope, from, inward, up);
        if (to < 0)
            break;
        if (sn_vec3_dot(at[to], inward) >= line)
            return sn_vec3_normalize(sn_vec3_cross(sn_vec3_sub(at[to], at[from]), side.span));
        from = to;
    }
    return SN_VEC3_ZERO;
}

sn_separation sn_border_axis(const sn_convex_pair *pair)
{
    sn_small_polytope storage;
    const sn_polytope *polytope = sn_convex_polytope(pair->a, &storage);
    const sn_vec3 *corners = pair->b->corners;
    sn_vec3 up = sn_triangle_normal(corners);
    int lowest = sn_polytope_support(polytope, sn_vec3_negate(up));
    sn_separation widest = {-SN_FAR};
    for (int k = 0; k < 3; k++) {
        sn_vec3 axis =
            axis_over_side(polytope, lowest, sn_segment_between(corners[k], corners[(k + 1) % 3]), up);
        float gap = sn_vec3_equal(axis, SN_VEC3_ZERO) ? -SN_FAR : sn_convex_gap_along(pair, axis);
        if (gap > widest.distance)
            widest = (sn_separation){gap, axis};
    }
    return widest;
}
