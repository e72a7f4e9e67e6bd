// Where a rig's capsules are in a pose, and which of them touch.
#pragma once

#include "character/rig/rig.h"
#include <sinew/animation/pose.h>

// The line through a limb's capsule, in model space.
typedef struct sn_segment {
    sn_vec3 a, b;
} sn_segment;

sn_segment sn_limb_segment(const sn_rig_limb *limb, const sn_pose *pose);

sn_segment sn_limb_segment_at(const sn_rig_limb *limb, sn_transform joint);

sn_vec3 sn_nearest_on_segment(sn_segment segment, sn_vec3 point);

// The point of the first that is nearest to the second.
sn_vec3 sn_nearest_to_segment(sn_segment first, sn_segment second);

// Those earlier limbs among `candidates`, its parent aside, that a limb touches. Both are sets of bits.
// `centers` has the place of each capsule, in model units.
uint64_t sn_find_overlaps(const sn_rig *rig, const sn_transform *centers, int limb, uint64_t candidates);

// Fills in every limb's `overlaps`, from the rest pose.
void sn_find_overlaps_in_rest_pose(sn_rig *rig);
