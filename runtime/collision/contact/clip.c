// From two facing outlines to at most four contact points.
#include "collision/contact/contact.h"

#include <string.h>

#define SAME_POINT 1e-4f // metres

void sn_face_outline(const sn_polytope *polytope, int face, const sn_placement *placement,
                     sn_outline *outline)
{
    const uint8_t *corners = polytope->corners + polytope->face_starts[face];
    sn_vec3 normal = polytope->planes[face].normal;
    outline->count = polytope->face_starts[face + 1] - polytope->face_starts[face];
    outline->normal = placement ? sn_place_vector(placement, normal) : normal;
    for (int i = 0; i < outline->count; i++) {
        sn_vec3 vertex = polytope->vertices[corners[i]];
        outline->points[i] = placement ? sn_place_point(placement, vertex) : vertex;
    }
}

// Sutherland and Hodgman: keeps what is behind a plane through `origin`. Returns the new count.
static int clip_by_side(const sn_vec3 *points, int count, sn_vec3 origin, sn_vec3 outward, sn_vec3 *kept)
{
    int kept_count = 0;
    sn_vec3 from = points[count - 1];
    float from_height = sn_vec3_dot(sn_vec3_sub(from, origin), outward);
    for (int i = 0; i < count && kept_count < SN_MAX_OUTLINE - 1; i++) {
        sn_vec3 to = points[i];
        float to_height = sn_vec3_dot(sn_vec3_sub(to, origin), outward);
        bool is_closed = count > 2 || i > 0;
        if (is_closed && (from_height > 0) != (to_height > 0))
            kept[kept_count++] = sn_vec3_lerp(from, to, from_height / (from_height - to_height));
        if (to_height <= 0)
            kept[kept_count++] = to;
        from = to;
        from_height = to_height;
    }
    return kept_count;
}

void sn_clip_outlines(const sn_outline *reference, sn_outline *incident, float radius, float margin,
                      sn_manifold *manifold)
{
    sn_vec3 spare[SN_MAX_OUTLINE], normal = reference->normal;
    sn_vec3 *points = incident->points, *other = spare, from = reference->points[reference->count - 1];
    int count = incident->count;
    for (int i = 0; i < reference->count && count > 0; from = reference->points[i++]) {
        sn_vec3 outward = sn_vec3_cross(sn_vec3_sub(reference->points[i], from), normal);
        count = clip_by_side(points, count, from, outward, other);
        sn_vec3 *written = other;
        other = points;
        points = written;
    }
    sn_manifold_point near[SN_MAX_OUTLINE];
    int near_count = 0;
    for (int i = 0; i < count; i++) {
        float separation = sn_vec3_dot(sn_vec3_sub(points[i], reference->points[0]), normal) - radius;
        if (separation <= margin)
            near[near_count++] = (sn_manifold_point){
                sn_vec3_add_scaled(points[i], normal, -radius - separation / 2), separation};
    }
    manifold->normal = normal;
    sn_reduce_points(near, near_count, manifold);
}

void sn_reduce_points(const sn_manifold_point *points, int count, sn_manifold *manifold)
{
    manifold->point_count = 0;
    if (count == 0)
        return;
    // A slight lean picks the same corner every tick from among points that are equally deep.
    sn_vec3 normal = manifold->normal, lean = sn_vec3_reject(sn_v3(0.0011f, 0.0007f, 0.0005f), normal);
    int first = 0, second = 0, left = -1, right = -1;
    for (int i = 1; i < count; i++)
        if (points[i].separation - points[first].separation <
            sn_vec3_dot(sn_vec3_sub(points[i].offset, points[first].offset), lean))
            first = i;
    manifold->points[manifold->point_count++] = points[first];

    float farthest = 0;
    for (int i = 0; i < count; i++) {
        float distance = sn_vec3_length_squared(
            sn_vec3_reject(sn_vec3_sub(points[i].offset, points[first].offset), normal));
        second = distance > farthest ? i : second;
        farthest = sn_maxf(distance, farthest);
    }
    if (farthest < SAME_POINT * SAME_POINT)
        return;
    manifold->points[manifold->point_count++] = points[second];

    sn_vec3 across = sn_vec3_cross(normal, sn_vec3_sub(points[second].offset, points[first].offset));
    float most_left = 0.002f * farthest, most_right = -most_left;
    for (int i = 0; i < count; i++) {
        float side = sn_vec3_dot(sn_vec3_sub(points[i].offset, points[first].offset), across);
        left = side > most_left ? i : left;
        right = side < most_right ? i : right;
        most_left = sn_maxf(side, most_left);
        most_right = sn_minf(side, most_right);
    }
    if (left >= 0)
        manifold->points[manifold->point_count++] = points[left];
    if (right >= 0)
        manifold->points[manifold->point_count++] = points[right];
}

void sn_widen_along_segments(sn_segment a, float radius_a, sn_segment b, float radius_b, float margin,
                             sn_manifold *manifold)
{
    float length_a = sn_vec3_length_squared(a.span), along = sn_vec3_dot(a.span, b.span);
    float lean = sn_vec3_dot(a.span, manifold->normal);
    if (along * along <= 0.995f * length_a * sn_vec3_length_squared(b.span) ||
        lean * lean > 0.006f * length_a)
        return;
    float ends[2] = {sn_segment_nearest(a, b.start), sn_segment_nearest(a, sn_segment_point(b, 1))};
    if (fabsf(ends[0] - ends[1]) < 0.05f)
        return;
    sn_vec3 normal = manifold->normal;
    sn_manifold_point points[3];
    int count = 0;
    float deepest = SN_FAR;
    for (int i = 0; i < 2; i++) {
        sn_vec3 on_a = sn_segment_point(a, ends[i]), on_b = sn_segment_point(b, sn_segment_nearest(b, on_a));
        float separation = sn_vec3_dot(sn_vec3_sub(on_b, on_a), normal) - radius_a - radius_b;
        if (separation <= margin)
            points[count++] =
                (sn_manifold_point){sn_vec3_add_scaled(on_a, normal, radius_a + separation / 2), separation};
        deepest = sn_minf(deepest, separation);
    }
    if (count == 2 && deepest < manifold->points[0].separation + 5 * SAME_POINT) {
        manifold->point_count = 2;
        memcpy(manifold->points, points, 2 * sizeof *points);
    }
}
