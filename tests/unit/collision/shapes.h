// Random shapes, and slow but plain answers about them to test against.
#pragma once

#include <sinew/collision/query.h>

#include "support/test.h"

enum {
    CONVEX_TYPES = SN_SHAPE_CYLINDER + 1,
    SOLID_TYPES = SN_SHAPE_COMPOUND + 1,
    ALL_TYPES = SN_SHAPE_HEIGHTFIELD + 1
};

typedef struct placed {
    sn_shape *shape;
    sn_transform at;
} placed;

// About a metre across, within `spread` of the origin.
placed random_placed(sn_heap *heap, sn_random *random, sn_shape_type type, float spread);
// How far a convex shape reaches along a unit direction, from its definition or its drawn vertices.
float reach_along(placed shape, sn_vec3 direction);
// The largest gap along any direction between two convex shapes, by sampling and refining: negative for an
// overlap.
float search_separation(placed a, placed b);
// Negative inside a solid. Exact in sign, and never more than the true distance.
float height_over(placed solid, sn_vec3 point);
