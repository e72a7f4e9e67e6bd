// The hot loops over pose blocks, built once for each SIMD path.
#pragma once

#include "animation/clip.h"
#include "core/simd.h"

SN_WIDE_DECLARE(void, sn_kernel_sample,
                (const sn_clip *clip, sn_clip_cursor cursor, float weight, sn_pose_block *out));
SN_WIDE_DECLARE(void, sn_kernel_blend,
                (sn_pose_block * out, const sn_pose_block *from, const sn_pose_block *to, float weight,
                 const float *mask, int block_count));
SN_WIDE_DECLARE(void, sn_kernel_to_model,
                (const sn_skeleton *skeleton, const sn_pose_block *local, sn_joint_matrix *model));
