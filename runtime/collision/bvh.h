// A bounding volume hierarchy with four children to a node, so that one step tests four boxes at once.
// Meshes, height fields, compounds and the broad phase all use it.
#pragma once

#include "collision/float4.h"
#include "collision/geometry.h"

#include <sinew/collision/query.h>

#define SN_BVH_LEAF 0x80000000U // marks a child that is a leaf's id rather than a node's index
#define SN_BVH_NONE 0xffffffffU

// A link names a child's place: its node's index times four, plus its lane.
typedef struct sn_bvh_node {
    sn_lanes bounds[2][3]; // [low, high][axis]; an unused lane has an empty box
    uint32_t children[4];
    uint32_t parent_link; // SN_BVH_NONE for the root; in a free node, the index of the next free one
    uint32_t padding[3];  // to two cache lines
} sn_bvh_node;

// Node 0 is the root, and always exists.
typedef struct sn_bvh {
    sn_bvh_node *nodes;
    int node_count;
    uint32_t first_free;
    bool is_lasting; // it is built once, so it is worth building with more care
} sn_bvh;

typedef struct sn_bvh_item {
    sn_lanes low, high;
    uint32_t id;
} sn_bvh_item;

static inline sn_bvh_item sn_bvh_item_from(sn_aabb box, uint32_t id)
{
    return (sn_bvh_item){{box.min.x, box.min.y, box.min.z, 0}, {box.max.x, box.max.y, box.max.z, 0}, id};
}

static inline sn_aabb sn_bvh_lane_box(const sn_bvh_node *node, uint32_t lane)
{
    return (sn_aabb){{node->bounds[0][0][lane], node->bounds[0][1][lane], node->bounds[0][2][lane]},
                     {node->bounds[1][0][lane], node->bounds[1][1][lane], node->bounds[1][2][lane]}};
}

static inline void sn_bvh_set_lane_box(sn_bvh_node *node, uint32_t lane, sn_aabb box)
{
    node->bounds[0][0][lane] = box.min.x;
    node->bounds[0][1][lane] = box.min.y;
    node->bounds[0][2][lane] = box.min.z;
    node->bounds[1][0][lane] = box.max.x;
    node->bounds[1][1][lane] = box.max.y;
    node->bounds[1][2][lane] = box.max.z;
}

// The most nodes that building over so many items can take.
static inline int sn_bvh_max_nodes(int item_count)
{
    return item_count - item_count / 3 + 1;
}

// Returns an empty node. The caller has made room for it.
uint32_t sn_bvh_take_node(sn_bvh *bvh, uint32_t parent_link);

// Fills an empty node with a subtree over the items, which it reorders, by the surface area heuristic. If
// `leaf_links` is not NULL, it receives each item's link, by id.
void sn_bvh_build(sn_bvh *bvh, uint32_t node, sn_bvh_item *items, int count, uint32_t *leaf_links);

// The visitor returns false to stop, and then so does the query.
bool sn_bvh_query(const sn_bvh_node *nodes, sn_aabb box, bool (*visit)(void *user, uint32_t id), void *user);

// Where a path crosses one side of four boxes: at (side - origin) * inverse.
typedef struct sn_bvh_slab_side {
    _Alignas(16) sn_lanes origin;
    sn_lanes inverse;
    size_t offset; // of that side in a node's bounds, in bytes
} sn_bvh_slab_side;

// A box swept along a ray, made ready for any number of hierarchies.
typedef struct sn_bvh_path {
    sn_bvh_slab_side entries[3], exits[3];
} sn_bvh_path;

void sn_bvh_aim(sn_bvh_path *path, const sn_ray *ray, sn_vec3 half_extents);

// Visits the leaves along a path, near to far. The visitor returns the length still of interest, or a
// negative number to stop; the last such length is returned.
float sn_bvh_follow(const sn_bvh_node *nodes, const sn_bvh_path *path, float length,
                    float (*visit)(void *user, uint32_t id, float length), void *user);

static inline float sn_bvh_cast(const sn_bvh_node *nodes, const sn_ray *ray, sn_vec3 half_extents,
                                float (*visit)(void *user, uint32_t id, float length), void *user)
{
    sn_bvh_path path;
    sn_bvh_aim(&path, ray, half_extents);
    return sn_bvh_follow(nodes, &path, ray->length, visit, user);
}

// The same test for a single box.
bool sn_cast_meets_box(const sn_ray *ray, sn_vec3 half_extents, sn_aabb box);
