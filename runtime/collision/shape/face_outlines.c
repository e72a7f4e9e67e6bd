#include "collision/shape/face_outlines.h"

#include <string.h>

// How far a corner may be under a face's plane: in metres, and as a share of its distance from the face.
#define MAX_DROP 0.002f
#define MAX_SLOPE 0.01f

typedef struct flat_corner {
    double x, y;
    uint8_t vertex;
} flat_corner;

static double turn(flat_corner a, flat_corner b, flat_corner c)
{
    return (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
}

// Lists them from left to right, as seen from above the face.
static int list_level_corners(const sn_polytope *hull, int face, const uint8_t *own, int own_count,
                              flat_corner *corners)
{
    sn_face_plane plane = hull->planes[face];
    sn_vec3 right = sn_vec3_perpendicular(plane.normal), up = sn_vec3_cross(plane.normal, right);
    int count = 0;
    for (int i = 0; i < hull->vertex_count; i++) {
        sn_vec3 offset = sn_vec3_sub(hull->vertices[i], hull->vertices[own[0]]);
        float drop = -sn_height_above(plane, hull->vertices[i]), distance = SN_FAR;
        if (drop > MAX_DROP && !memchr(own, i, (size_t)own_count))
            continue;
        for (int k = 0; k < own_count; k++)
            distance = sn_minf(distance, sn_vec3_distance(hull->vertices[i], hull->vertices[own[k]]));
        if (distance > 0 && drop > MAX_SLOPE * distance)
            continue;
        flat_corner corner = {sn_vec3_dot(offset, right), sn_vec3_dot(offset, up), (uint8_t)i};
        int at = count++;
        for (; at > 0 && (corners[at - 1].x > corner.x ||
                          (corners[at - 1].x == corner.x && corners[at - 1].y > corner.y));
             at--)
            corners[at] = corners[at - 1];
        corners[at] = corner;
    }
    return count;
}

int sn_trace_face_outline(const sn_polytope *hull, int face, uint8_t outline[SN_HULL_MAX_VERTICES])
{
    const uint8_t *own = hull->corners + hull->face_starts[face];
    int own_count = hull->face_starts[face + 1] - hull->face_starts[face];
    flat_corner corners[SN_HULL_MAX_VERTICES], chain[2 * SN_HULL_MAX_VERTICES];
    int count = list_level_corners(hull, face, own, own_count, corners), length = 0;
    // Andrew's monotone chain: out along the bottom, and back along the top to the start.
    for (int step = 0, floor = 1; count > own_count && step < 2 * count - 1; step++) {
        flat_corner next = corners[step < count ? step : 2 * count - 2 - step];
        while (length > floor && turn(chain[length - 2], chain[length - 1], next) <= 0)
            length--;
        chain[length++] = next;
        floor = step == count - 1 ? length : floor;
    }
    if (length < 4 || length > SN_HULL_MAX_VERTICES + 1) {
        memcpy(outline, own, (size_t)own_count);
        return own_count;
    }
    for (int i = 0; i < length - 1; i++)
        outline[i] = chain[i].vertex;
    return length - 1;
}
