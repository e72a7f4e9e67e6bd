// Where a capsule misses a limb's skin, as it does a cartoon's head or a horse's chest, the limb is the
// convex hull of its skin instead.
#pragma once

#include "character/rig/rig.h"
#include <sinew/animation/pose.h>

// Gives a limb its hull at rest if its capsule fits badly.
void sn_choose_hull(sn_rig *rig, int limb, const sn_pose *rest);

// The height at rest below which a limb's skin hangs loose, as a cape, a robe or long hair does, or
// -INFINITY.
float sn_hem_height(const sn_rig *rig, int limb);

// The corners of a limb's skin in a pose, in the space of its `center`, without what rests below the height
// `hem`. Returns how many there are.
int sn_find_hull(const sn_rig *rig, int limb, const sn_pose *pose, float hem,
                 sn_vec3 corners[SN_HULL_CORNERS]);

// The point of a limb's shape that is farthest along a unit direction, both in the space of its `center`.
sn_vec3 sn_limb_support(const sn_rig_limb *limb, sn_vec3 direction);
