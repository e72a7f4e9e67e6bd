// The convex hull of a cloud of points, as triangles.
#pragma once

#include <sinew/collision/shape.h>

typedef struct sn_hull_mesh {
    int vertex_count, triangle_count;
    sn_vec3 vertices[SN_HULL_MAX_VERTICES];
    uint8_t triangles[2 * SN_HULL_MAX_VERTICES][3]; // anticlockwise
    float tolerance;                                // metres: what stood out less than this was left out
} sn_hull_mesh;

// Refuses a cloud that has no volume.
bool sn_quickhull(const sn_vec3 *points, int count, sn_hull_mesh *mesh, sn_error *error);
