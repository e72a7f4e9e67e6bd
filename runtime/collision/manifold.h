// The narrow phase: contact manifolds for a pair of shapes. Thread-safe, and allocates nothing.
#pragma once

#include <sinew/collision/shape.h>

enum {
    SN_MANIFOLD_MAX_POINTS = 4,
    SN_PAIR_MAX_MANIFOLDS = 4, // two convex shapes give at most one
};

typedef struct sn_manifold_point {
    sn_vec3 offset;   // midway between the surfaces, from the origin of shape A, in world axes
    float separation; // along the normal; negative when overlapping
    uint32_t feature; // names the features that touch, for warm starting; match across the whole pair
} sn_manifold_point;

typedef struct sn_manifold {
    sn_vec3 normal; // world axes, from A to B
    int point_count;
    sn_manifold_point points[SN_MANIFOLD_MAX_POINTS];
} sn_manifold;

// What a pair remembers between ticks: the last separating axis. Starts as all zero.
typedef struct sn_pair_cache {
    uint8_t axis_kind, index_a, index_b, age;
} sn_pair_cache;

typedef struct sn_shape_pair {
    const sn_shape *a, *b; // of any types, in either order
    sn_transform transform_a, transform_b;
    float margin; // points up to this far apart are reported, as speculative contacts
} sn_shape_pair;

// Returns the number of manifolds written, each with at least one point. `capacity` is from 1 to
// SN_PAIR_MAX_MANIFOLDS; the deepest manifolds are kept.
int sn_collide_pair(const sn_shape_pair *pair, sn_pair_cache *cache, sn_manifold *manifolds, int capacity);
