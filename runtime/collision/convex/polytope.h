// A convex solid with flat faces: a hull, or a box or triangle that is treated as one.
#pragma once

#include "collision/geometry.h"
#include "collision/lanes.h"

#include <sinew/collision/shape.h>

typedef struct sn_point_lanes {
    sn_lanes x, y, z;
} sn_point_lanes;

typedef struct sn_plane_lanes {
    sn_point_lanes normal;
    sn_lanes offset;
} sn_plane_lanes;

typedef struct sn_polytope_edge {
    uint8_t vertices[2], faces[2];
} sn_polytope_edge;

enum {
    SN_POLYTOPE_MAX_FACES = 2 * SN_HULL_MAX_VERTICES - 4,
    SN_POLYTOPE_MAX_EDGES = 3 * SN_HULL_MAX_VERTICES - 6,
};

typedef struct sn_polytope {
    int vertex_count, face_count, edge_count;
    sn_vec3 center; // a point well inside
    const sn_vec3 *vertices;
    const sn_face_plane *planes;
    const sn_plane_lanes *plane_lanes;  // the planes again, in fours, padded with the last
    const sn_point_lanes *vertex_lanes; // likewise; only a hull has them
    const uint16_t *face_starts;        // face f has the corners from face_starts[f] to face_starts[f + 1]
    const uint8_t *corners;             // vertex indices, anticlockwise
    const sn_polytope_edge *edges;
} sn_polytope;

// Room for a box or a triangle, on the stack.
typedef struct sn_small_polytope {
    sn_polytope polytope;
    sn_vec3 vertices[8];
    sn_face_plane planes[6];
    sn_plane_lanes plane_lanes[2];
} sn_small_polytope;

const sn_polytope *sn_box_polytope(sn_small_polytope *storage, sn_vec3 half_extents);
// Face 0 is the front, and edge i starts at corner i.
const sn_polytope *sn_triangle_polytope(sn_small_polytope *storage, const sn_vec3 corners[3], sn_vec3 normal);

void sn_pack_planes(const sn_face_plane *planes, int count, sn_plane_lanes *lanes);
void sn_pack_points(const sn_vec3 *points, int count, sn_point_lanes *lanes);

static inline sn_lanes sn_lanes_dot(const sn_point_lanes *points, sn_vec3 v)
{
    return points->x * v.x + points->y * v.y + points->z * v.z;
}

static inline sn_segment sn_polytope_edge_segment(const sn_polytope *polytope, int edge)
{
    const uint8_t *ends = polytope->edges[edge].vertices;
    return sn_segment_between(polytope->vertices[ends[0]], polytope->vertices[ends[1]]);
}

// The vertex that is farthest in a direction.
int sn_polytope_support(const sn_polytope *polytope, sn_vec3 direction);
// Of the faces around that vertex, the one that looks most nearly in the direction.
int sn_polytope_facing(const sn_polytope *polytope, sn_vec3 direction);
// The face above which the lowest of `points` is highest, and that height.
int sn_polytope_separating_face(const sn_polytope *polytope, const sn_vec3 *points, int count, float *height);
// Whether `point` lies straight above or below the face.
bool sn_polytope_face_covers(const sn_polytope *polytope, int face, sn_vec3 point);
