// A navigation mesh: convex polygons over the ground that an upright capsule's feet can reach. This is all
// that Sinew asks of Recast and Detour. A mesh is outside the heap, and no query leaves anything behind in
// it, so the same question always has the same answer. One thread at a time.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { SN_MAX_DOORS = 62, SN_MAX_SLIDE_POLYGONS = 16 };

typedef struct sn_navmesh sn_navmesh;
typedef uint32_t sn_polygon; // 0 is none

// This header is read as C++ too, which the engine's maths is not written for.
typedef struct sn_nav_point {
    float x, y, z;
} sn_nav_point;

typedef struct sn_nav_link {
    sn_nav_point from, to;
    uint32_t both_ways;
} sn_nav_link;

// The ground that a shut door denies: a convex outline, between two heights.
typedef struct sn_nav_doorway {
    sn_nav_point corners[4];
    float bottom, top;
} sn_nav_doorway;

typedef struct sn_nav_bake {
    const sn_nav_point *corners; // three for each triangle
    const bool *is_walkable;     // by triangle
    int triangle_count;
    sn_nav_point low, high;   // bounds
    float cell, cell_height;  // of a voxel, in metres
    int radius, height, step; // of the capsule, in voxels
    const sn_nav_link *links;
    const sn_nav_doorway *doorways;
    int link_count, doorway_count;
    float link_reach; // how far from the ground a link's end may be, sideways
} sn_nav_bake;

typedef enum sn_bake_result { SN_BAKED, SN_BAKE_NO_GROUND, SN_BAKE_TOO_LARGE } sn_bake_result;

// On success `*data` is for free().
sn_bake_result sn_navmesh_bake(const sn_nav_bake *bake, uint8_t **data, size_t *size);

// Copies what a bake gave. NULL when out of memory.
sn_navmesh *sn_navmesh_create(const uint8_t *data, size_t size);
void sn_navmesh_destroy(sn_navmesh *mesh);

// No route has more polygons than this.
int sn_navmesh_polygon_count(const sn_navmesh *mesh);

// Bit n keeps later queries out of doorway n.
void sn_navmesh_shut_doors(sn_navmesh *mesh, uint64_t doors);

// A place on the mesh.
typedef struct sn_nav_spot {
    sn_polygon polygon;
    sn_nav_point point;
} sn_nav_spot;

// Its polygon is 0 if there is none within about `across` sideways and `up` vertically.
sn_nav_spot sn_navmesh_nearest(const sn_navmesh *mesh, sn_nav_point point, float across, float up);

// The point of a polygon that is nearest.
sn_nav_point sn_navmesh_clamp(const sn_navmesh *mesh, sn_polygon polygon, sn_nav_point point);

// Writes the polygons from one spot to another or, if there is no way, to the nearest that can be reached.
// Returns their count, which is at least 1.
int sn_navmesh_route(const sn_navmesh *mesh, sn_nav_spot from, sn_nav_spot to, sn_polygon *route);

// The first `capacity` corners of the shortest line through a route, its ends included.
int sn_navmesh_corners(const sn_navmesh *mesh, sn_nav_point from, sn_nav_point to, const sn_polygon *route,
                       int count, sn_nav_point *corners, int capacity);

// Moves a short way towards a point, along the edges that are in the way. Lists the polygons that it crosses.
sn_nav_spot sn_navmesh_slide(const sn_navmesh *mesh, sn_nav_spot from, sn_nav_point to,
                             sn_polygon crossed[SN_MAX_SLIDE_POLYGONS], int *count);

// If a route's polygon is a link, gives its ends in the order that they come after `previous`.
bool sn_navmesh_link_ends(const sn_navmesh *mesh, sn_polygon previous, sn_polygon polygon,
                          sn_nav_point ends[2]);

// In the bake, of a polygon that is a link.
int sn_navmesh_link_index(const sn_navmesh *mesh, sn_polygon polygon);

// Whether both ends of the bake's link of this index met the ground.
bool sn_navmesh_has_link(const sn_navmesh *mesh, int index);

typedef enum sn_nav_edge { SN_EDGE_INNER, SN_EDGE_BORDER, SN_EDGE_SHUT, SN_EDGE_LINK } sn_nav_edge;

void sn_navmesh_visit_edges(const sn_navmesh *mesh,
                            void (*visit)(void *user, sn_nav_point a, sn_nav_point b, sn_nav_edge kind),
                            void *user);
