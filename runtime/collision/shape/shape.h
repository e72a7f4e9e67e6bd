// What a shape holds. Every shape is a set of convex parts: itself, a compound's children or a surface's
// triangles.
#pragma once

#include "collision/bvh.h"
#include "collision/convex/convex.h"

#define SN_NO_PART 0xffffffffU
#define SN_NO_WING 0xffffffffU

typedef struct sn_mesh_triangle {
    uint32_t corners[3];
    uint32_t wings[3]; // the far corner of the triangle across each edge, or SN_NO_WING
} sn_mesh_triangle;

typedef struct sn_mesh_data {
    sn_vec3 *vertices;
    sn_mesh_triangle *triangles;
} sn_mesh_data;

typedef struct sn_heightfield_data {
    float *heights;
    int columns, rows;
    float cell;
    int tile; // cells along the side of one leaf of the hierarchy
} sn_heightfield_data;

struct sn_shape {
    sn_convex convex; // if it is convex
    sn_shape_type type;
    float min_extent, max_extent;
    float radius; // of a sphere about its origin that holds it
    int references;
    sn_aabb bounds;
    int part_count;
    uint32_t
        *given_places;  // where each part was in the list that it was made from; NULL if that is its index
    sn_bvh_node *nodes; // unless it is convex
    union {
        sn_shape_child *children;
        sn_mesh_data mesh;
        sn_heightfield_data field;
    };
    sn_mass_properties mass;
    uint64_t hash;
};

// What callers know a part by. See sn_shape_hit.
static inline uint32_t sn_part_number(const sn_shape *shape, uint32_t part)
{
    if (!shape->nodes || part >= (uint32_t)shape->part_count)
        return 0;
    return 1 + (shape->given_places ? shape->given_places[part] : part);
}

// A shape with one reference, or NULL if it and `data_size` more bytes are over the heap's limit.
sn_shape *sn_shape_allocate(sn_heap *heap, sn_shape_type type, size_t data_size, sn_error *error);
// Builds the hierarchy and the bounds from the parts' boxes, which it reorders.
void sn_shape_build_nodes(sn_heap *heap, sn_shape *shape, sn_bvh_item *items, int count);
// Refuses points that are not finite or are too far out. `what` names the shape.
bool sn_shape_check_points(const sn_vec3 *points, int count, const char *what, sn_error *error);

// The inertia that a unit mass at an offset adds (the parallel axis theorem).
sn_mat3 sn_offset_inertia(sn_vec3 offset);

// Parts whose boxes meet a box, in the shape's frame. The visitor returns false to stop, and then so does
// this.
bool sn_shape_query_parts(const sn_shape *shape, sn_aabb box, bool (*visit)(void *user, uint32_t part),
                          void *user);
// Parts along a swept box, as sn_bvh_cast.
float sn_shape_cast_parts(const sn_shape *shape, const sn_ray *ray, sn_vec3 half_extents,
                          float (*visit)(void *user, uint32_t part, float length), void *user);

void sn_surface_corners(const sn_shape *surface, uint32_t triangle, sn_vec3 corners[3]);
// The far corner of the neighbour across the edge that starts at a corner; false if the edge is open.
bool sn_surface_wing(const sn_shape *surface, uint32_t triangle, int edge, sn_vec3 *wing);
// Whether any of these triangles has an open edge.
bool sn_surface_ends_at(const sn_shape *surface, const uint32_t *triangles, int count);
