// The inside of a skeleton.
#pragma once

#include <sinew/animation/pose.h>

enum { SN_MAX_POSE_BLOCKS = SN_MAX_JOINTS / SN_POSE_LANES, SN_MATRIX_ROWS = 12 };

// One step from local to model space, with the places that the kernels need worked out.
typedef struct sn_joint_link {
    uint32_t joint;
    uint32_t offset, parent_offset; // bytes into the model matrices
    uint32_t lane_floats;           // into local matrices that are stored as twelve rows a block
    uint32_t half_block_offset;     // the same in bytes, to the start of its half of the block
    int32_t half_block_lane;        // its place in that half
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

enum { SN_BLOCK_BITS = 64 };
#define SN_ALL_RESTING UINT64_MAX

// A block's bit in sn_pose's `resting`.
static inline uint64_t sn_block_bit(int block)
{
    return (uint64_t)1 << ((unsigned)block % SN_BLOCK_BITS);
}

static inline sn_pose sn_rest_pose(const sn_skeleton *skeleton, sn_simd simd)
{
    return (sn_pose){skeleton, skeleton->rest_local, NULL, simd, SN_ALL_RESTING};
}

// Where to read a block's positions and scales: a crowd shares the rest pose, which is therefore in the
// cache.
static inline const sn_pose_block *sn_vector_block(const sn_pose *pose, int block)
{
    return (pose->resting & sn_block_bit(block) ? pose->skeleton->rest_local : pose->local) + block;
}
