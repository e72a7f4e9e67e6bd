// The hot loops over pose blocks, built once for each SIMD path.
#pragma once

#include "animation/clip.h"
#include "core/simd.h"

// Moves a pose towards a clip by `weight`; 1 overwrites it. `moved` has the SN_MOVED_ bits of each block of
// the pose, which it keeps true: what is at rest on both sides needs no blending.
SN_WIDE_DECLARE(void, sn_kernel_sample,
                (const sn_clip *clip, sn_clip_cursor cursor, float weight, const sn_pose *pose,
                 uint8_t *moved));
SN_WIDE_DECLARE(void, sn_kernel_blend,
                (sn_pose_block * out, const sn_pose_block *from, const sn_pose_block *to, float weight,
                 const float *mask, int block_count));
SN_WIDE_DECLARE(void, sn_kernel_to_model,
                (const sn_skeleton *skeleton, const sn_pose_block *local, sn_joint_matrix *model,
                 const sn_pose_block *next));

// A difference is what is added to a reference to give a pose: its rotation follows the reference's.
SN_WIDE_DECLARE(void, sn_kernel_subtract,
                (sn_pose_block * pose, const sn_pose_block *reference, int block_count));
SN_WIDE_DECLARE(void, sn_kernel_add,
                (sn_pose_block * pose, const sn_pose_block *difference, float weight, const float *mask,
                 int block_count));
// Adds `amount` of a difference and `seconds` of the rates that follow it in memory. Their rotations are
// modified Rodrigues parameters.
SN_WIDE_DECLARE(void, sn_kernel_offset,
                (sn_pose_block * pose, const sn_pose_block *offsets, float amount, float seconds,
                 int block_count));
