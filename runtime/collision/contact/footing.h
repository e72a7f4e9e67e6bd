// A flat face that lies on an unbroken run of triangles, all nearly parallel to it. No edge of such a run can
// be met from the side, so it is treated as one face, and no triangle needs a separating axis. The two touch
// at the face's corners, where edges cross its sides, and at the vertices under it.
#pragma once

#include "collision/contact/nearby.h"

enum { SN_FOOTING_MAX_POINTS = 192 };

// In the frame of the part.
typedef struct sn_footing_point {
    sn_manifold_point point;
    sn_vec3 normal; // towards the surface
    uint32_t triangle;
} sn_footing_point;

typedef struct sn_footing {
    int count, deepest;
    sn_footing_point points[SN_FOOTING_MAX_POINTS];
} sn_footing;

// `nearby` has all the triangles that are near. False if they are no such run, or the part does not lie on
// it.
bool sn_find_footing(const sn_shape_pair *shapes, const sn_nearby *nearby, sn_footing *footing);
