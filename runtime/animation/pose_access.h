// One joint's transform inside an array of pose blocks.
#pragma once

#include <sinew/animation/pose.h>

static inline sn_vec3 sn_lane_vec3(const float rows[3][SN_POSE_LANES], int lane)
{
    return (sn_vec3){rows[0][lane], rows[1][lane], rows[2][lane]};
}

static inline void sn_lane_set_vec3(float rows[3][SN_POSE_LANES], int lane, sn_vec3 value)
{
    rows[0][lane] = value.x;
    rows[1][lane] = value.y;
    rows[2][lane] = value.z;
}

static inline sn_quat sn_lane_rotation(const sn_pose_block *blocks, int joint)
{
    const sn_pose_block *block = &blocks[(unsigned)joint / SN_POSE_LANES];
    unsigned lane = (unsigned)joint % SN_POSE_LANES;
    return (sn_quat){block->rotation[0][lane], block->rotation[1][lane], block->rotation[2][lane],
                     block->rotation[3][lane]};
}

static inline void sn_lane_set_rotation(sn_pose_block *blocks, int joint, sn_quat rotation)
{
    sn_pose_block *block = &blocks[(unsigned)joint / SN_POSE_LANES];
    unsigned lane = (unsigned)joint % SN_POSE_LANES;
    block->rotation[0][lane] = rotation.x;
    block->rotation[1][lane] = rotation.y;
    block->rotation[2][lane] = rotation.z;
    block->rotation[3][lane] = rotation.w;
}

static inline void sn_lane_set_position(sn_pose_block *blocks, int joint, sn_vec3 position)
{
    sn_lane_set_vec3(blocks[joint / SN_POSE_LANES].position, joint % SN_POSE_LANES, position);
}

static inline void sn_lane_set_scale(sn_pose_block *blocks, int joint, sn_vec3 scale)
{
    sn_lane_set_vec3(blocks[joint / SN_POSE_LANES].scale, joint % SN_POSE_LANES, scale);
}

static inline sn_trs sn_lane_get(const sn_pose_block *blocks, int joint)
{
    const sn_pose_block *block = &blocks[joint / SN_POSE_LANES];
    int lane = joint % SN_POSE_LANES;
    return (sn_trs){sn_lane_vec3(block->position, lane), sn_lane_rotation(blocks, joint),
                    sn_lane_vec3(block->scale, lane)};
}

static inline void sn_lane_set(sn_pose_block *blocks, int joint, sn_trs transform)
{
    sn_lane_set_position(blocks, joint, transform.position);
    sn_lane_set_rotation(blocks, joint, transform.rotation);
    sn_lane_set_scale(blocks, joint, transform.scale);
}
