// A blend of two poses that are both clear of the floor can still swing a limb through it. This keeps it out.
#pragma once

#include "character/ragdoll/scenery.h"
#include "character/rig/rig.h"

#include <sinew/animation/pose.h>

// Of a limb's skin or, in a skeleton with no mesh, of its capsule. Floors are in model space here.
float sn_limb_clearance(const sn_rig *rig, int index, const sn_pose *pose, sn_floor floor);

// How far the lowest skin is above the floor; negative if it is under.
float sn_floor_clearance(const sn_rig *rig, const sn_pose *pose, sn_floor floor);

// Raises or lowers a pose until its clearance is from 0 to `most_clearance`.
void sn_rest_on_floor(const sn_rig *rig, sn_pose *pose, sn_floor floor, float most_clearance);

// Moves a pose towards `other`. The model space of both must be up to date, and is left so. `detours` has one
// for each limb, zero at first, and is kept from tick to tick of a blend.
void sn_blend_above_floor(const sn_rig *rig, sn_pose *pose, const sn_pose *other, float weight,
                          sn_floor floor, sn_vec3 *detours);
