// A seeded random skeleton with random clips, named "0", "1" and so on.
#pragma once

#include <sinew/animation/clip_set.h>

#include "support/test.h"

enum { PUPPET_CLIPS = 4, PUPPET_KEYS = 9, PUPPET_MAX_JOINTS = 40 };

typedef struct puppet {
    sn_skeleton *skeleton;
    sn_clip *clips[PUPPET_CLIPS];
    sn_clip_set *set;
    // Each clip's source: smooth, closed loops with even keys.
    sn_quat rotations[PUPPET_CLIPS][PUPPET_MAX_JOINTS][PUPPET_KEYS];
} puppet;

// Joints are named "j0", "j1" and so on. In a chain each is the child of the one before.
sn_skeleton *random_skeleton(sn_random *random, int joint_count, bool is_chain);

// Joints turn up to `swing` radians about each axis.
puppet *puppet_create(uint64_t seed, int joint_count, float swing);
void puppet_destroy(puppet *self);

// The rest pose, with model space. Free its `local`.
sn_pose new_pose(const sn_skeleton *skeleton, sn_simd simd);

// The largest angle between two poses' local rotations.
float largest_turn(const sn_pose *a, const sn_pose *b);
