// A convex solid with flat faces: a hull, or a box or triangle that is treated as one.
#pragma once

#include "collision/point_lanes.h"

#include <sinew/collision/shape.h>

typedef struct sn_plane_lanes {
    sn_point_lanes normal;
    sn_lanes offset;
} sn_plane_lanes;

// It runs anticlockwise round its first face.
typedef struct sn_polytope_edge {
    uint8_t vertices[2], faces[2];
} sn_polytope_edge;

enum { SN_POLYTOPE_MAX_EDGES = 3 * SN_HULL_MAX_VERTICES - 6 };

typedef struct sn_polytope {
    int vertex_count, face_count, edge_count;
    sn_vec3 center; // a point well inside
    const sn_vec3 *vertices;
    const sn_face_plane *planes;
    const sn_plane_lanes *plane_lanes;  // the planes again, in fours, padded with the last
    const sn_point_lanes *vertex_lanes; // likewise
    const uint16_t *face_starts;        // face f has the corners from face_starts[f] to face_starts[f + 1]
    const uint8_t *corners;             // vertex indices, anticlockwise
    // The same for the outline with which a face meets things. It takes in the corners that are almost in the
    // face's plane, so that a side that rounding has broken into slivers still lies flat.
    const uint16_t *outline_starts;
    const uint8_t *outline_corners;
    const sn_polytope_edge *edges;
    const uint16_t *spoke_starts; // as face_starts, by vertex
    const uint16_t *spokes;       // the edges at a vertex: the edge's index times two, plus which end it is
    bool is_box;
} sn_polytope;

// Room for a box or a triangle, on the stack.
typedef struct sn_small_polytope {
    sn_polytope polytope;
    sn_vec3 vertices[8];
    sn_face_plane planes[6];
    sn_plane_lanes plane_lanes[2];
    sn_point_lanes vertex_lanes[2];
} sn_small_polytope;

const sn_polytope *sn_box_polytope(sn_small_polytope *storage, sn_vec3 half_extents);
// Face 0 is the front, and edge i starts at corner i.
const sn_polytope *sn_triangle_polytope(sn_small_polytope *storage, const sn_vec3 corners[3], sn_vec3 normal);

void sn_pack_planes(const sn_face_plane *planes, int count, sn_plane_lanes *lanes);
void sn_pack_points(const sn_vec3 *points, int count, sn_point_lanes *lanes);

// How far the polytope extends in a direction.
static inline float sn_polytope_reach(const sn_polytope *polytope, sn_vec3 direction)
{
    sn_lanes reach = sn_points_along(polytope->vertex_lanes[0], direction);
    for (int block = 1; block * 4 < polytope->vertex_count; block++)
        reach = sn_lanes_max(reach, sn_points_along(polytope->vertex_lanes[block], direction));
    return sn_lanes_largest(reach)[0];
}

// How far the polytope extends against each of four directions.
static inline sn_lanes sn_polytope_lowest_along(const sn_polytope *polytope, sn_point_lanes directions)
{
    if (polytope->is_box)
        return sn_points_along(sn_points_abs(directions), polytope->vertices[0]);
    sn_lanes lowest[4], pairs[2][2], rows[2];
#pragma GCC unroll 4
    for (int lane = 0; lane < 4; lane++)
        lowest[lane] = sn_lanes_splat(SN_FAR);
    for (int block = 0; block * 4 < polytope->vertex_count; block++) {
#pragma GCC unroll 4
        for (int lane = 0; lane < 4; lane++)
            lowest[lane] = sn_lanes_min(lowest[lane], sn_points_along(polytope->vertex_lanes[block],
                                                                      sn_points_at(&directions, lane)));
    }
    sn_lanes_interleave(lowest[0], lowest[2], pairs[0]);
    sn_lanes_interleave(lowest[1], lowest[3], pairs[1]);
    sn_lanes_interleave(sn_lanes_min(pairs[0][0], pairs[0][1]), sn_lanes_min(pairs[1][0], pairs[1][1]), rows);
    return sn_lanes_min(rows[0], rows[1]);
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
// The same, if the vertex is known.
int sn_polytope_facing_at(const sn_polytope *polytope, int vertex, sn_vec3 direction);
// The face above which the lowest of `points` is highest, and that height.
int sn_polytope_separating_face(const sn_polytope *polytope, const sn_vec3 *points, int count, float *height);
// The same for the vertices of another polytope, which is placed in the frame of the first.
int sn_polytope_face_against(const sn_polytope *polytope, const sn_polytope *other,
                             const sn_placement *placement, float *height);
