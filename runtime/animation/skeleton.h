// The inside of a skeleton.
#pragma once

#include <sinew/animation/pose.h>

enum { SN_MAX_POSE_BLOCKS = SN_MAX_JOINTS / SN_POSE_LANES };

// One step from local to model space.
typedef struct sn_joint_link {
    int joint, parent;
} sn_joint_link;

struct sn_skeleton {
    int joint_count, block_count;
    char **names;
    int *parents;
    int *depth_first;        // every joint, with each subtree in one run
    int *subtree_start;      // a joint's place in depth_first
    int *subtree_size;       // itself included
    sn_joint_link *by_depth; // roots first, so that neighbours seldom wait for each other
    int root_count;
    sn_pose_block *rest_local;
    sn_trs *rest_model;
};
