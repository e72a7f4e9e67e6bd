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

typedef struct sn_shape_pair {
    const sn_shape *a, *b; // of any types, in either order
    sn_transform transform_a, transform_b;
    // Shapes that are this far apart have speculative contacts, and so have those that the motion will bring
    // as near.
    float margin;
    sn_vec3 motion;    // how far `a` is about to move relative to `b`
    bool skips_grazes; // an edge that `a` will only graze, as at the seam between two flush boxes, gives no
                       // contact
} sn_shape_pair;

typedef struct sn_pair_contact {
    int count;    // each manifold has at least one point; the deepest are kept
    float gap;    // when there are none, the shapes are at least this far apart
    sn_vec3 axis; // for two convex shapes, the likeliest direction to keep them apart, in the axes of `a`;
                  // else zero
    sn_manifold manifolds[SN_PAIR_MAX_MANIFOLDS];
} sn_pair_contact;

void sn_collide_pair(const sn_shape_pair *pair, sn_pair_contact *contact);

static inline float sn_manifold_separation(const sn_manifold *manifold)
{
    float least = INFINITY;
    for (int i = 0; i < manifold->point_count; i++)
        least = sn_minf(least, manifold->points[i].separation);
    return least;
}
