// Swaps a pose's left and right, whatever axes the rig gives its joints.
#pragma once

#include <sinew/animation/pose.h>

typedef struct sn_mirror_joint {
    int partner;           // itself on the centre line; SN_NO_JOINT if it has none, and keeps its own motion
    sn_quat before, after; // its local rotation is before * the partner's * after
    sn_mat3 position;      // how it moves from rest when the partner does
    sn_mat3 scale;         // how it grows from rest when the partner does
} sn_mirror_joint;

typedef struct sn_mirror {
    sn_vec3 flip;            // -1 on the axis that runs from side to side, and 1 on the others
    sn_mirror_joint *joints; // one per joint; the owner frees it
} sn_mirror;

// Returns false when out of memory.
bool sn_mirror_build(sn_mirror *mirror, const sn_skeleton *skeleton);

// Rewrites local transforms alone.
void sn_mirror_pose(const sn_mirror *mirror, sn_pose *pose);
