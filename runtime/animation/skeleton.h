// The inside of a skeleton.
#pragma once

#include <sinew/animation/pose.h>

enum { SN_MAX_POSE_BLOCKS = SN_MAX_JOINTS / SN_POSE_LANES, SN_MATRIX_ROWS = 12 };

// One step from local to model space, with the places that the kernels need worked out.
typedef struct sn_joint_link {
    uint32_t joint;
    uint32_t offset, parent_offset; // bytes into the model matrices
    uint32_t lane_floats;           // into local matrices that are stored as twelve rows a block
    uint32_t half_block_floats;     // the same, to the start of its half of the block
    uint32_t quarter_floats;        // its place in that half, times a row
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
