// The narrow phase: contact manifolds for a pair of shapes. Thread-safe, and allocates nothing.
#pragma once

#include <sinew/collision/shape.h>

enum {
    SN_MANIFOLD_MAX_POINTS = 4,
    SN_PAIR_MAX_MANIFOLDS = 6, // two convex shapes give at most one
};

typedef struct sn_manifold_point {
    sn_vec3 offset;   // midway between the surfaces, from the origin of shape A, in world axes
    float separation; // along the normal; negative when overlapping
} sn_manifold_point;

typedef struct sn_manifold {
    sn_vec3 normal; // world axes, from A to B
    int point_count;
    sn_manifold_point points[SN_MANIFOLD_MAX_POINTS];
} sn_manifold;

// What a pair remembers between ticks: the last separating axis. Starts as all zero.
typedef struct sn_pair_cache {
    uint8_t axis_kind, index_a, index_b;
} sn_pair_cache;

typedef struct sn_shape_pair {
    const sn_shape *a, *b; // of any types, in either order
    sn_transform transform_a, transform_b;
    float margin; // points up to this far apart are reported, as speculative contacts
    // How far `a` is about to move relative to `b`. An edge that it will only graze, as at the seam between
    // two flush boxes, then gives no contact. Zero keeps every contact.
    sn_vec3 motion;
} sn_shape_pair;

typedef struct sn_pair_contact {
    int count; // each manifold has at least one point; the deepest are kept
    float gap; // when there are none, the shapes are at least this far apart
    sn_manifold manifolds[SN_PAIR_MAX_MANIFOLDS];
} sn_pair_contact;

void sn_collide_pair(const sn_shape_pair *pair, sn_pair_cache *cache, sn_pair_contact *contact);

static inline float sn_manifold_separation(const sn_manifold *manifold)
{
    float least = INFINITY;
    for (int i = 0; i < manifold->point_count; i++)
        least = sn_minf(least, manifold->points[i].separation);
    return least;
}
