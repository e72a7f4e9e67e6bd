// A blend of two poses that are both clear of the floor can still swing a limb through it. This keeps it out.
#pragma once

#include "character/rig/rig.h"

#include <sinew/animation/pose.h>

// A plane in model space: the points whose dot product with `normal` is `height`.
typedef struct sn_floor {
    sn_vec3 normal;
    float height;
} sn_floor;

// How far the lowest limb is under the floor, or 0.
float sn_depth_under_floor(const sn_rig *rig, const sn_pose *pose, sn_floor floor);

// Moves a pose towards `other`. The model space of both must be up to date, and is left so. `detours` has one
// for each limb, zero at first, and is kept from tick to tick of a blend.
void sn_blend_above_floor(const sn_rig *rig, sn_pose *pose, const sn_pose *other, float weight,
                          sn_floor floor, sn_vec3 *detours);
