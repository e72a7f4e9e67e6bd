// The hot loops over pose blocks, built once for each SIMD path.
#pragma once

#include "animation/clip.h"
#include "core/simd.h"

// Moves a pose towards a clip by `weight`; 1 overwrites it. Returns whether it blended rotations that are
// opposed: so far apart that they need a winding.
SN_WIDE_DECLARE(bool, sn_kernel_sample,
                (sn_pose * pose, const sn_clip *clip, const sn_clip_cursor *cursor, float weight));
SN_WIDE_DECLARE(void, sn_kernel_blend,
                (sn_pose * pose, const sn_pose *from, const sn_pose *to, float weight, const float *mask));
SN_WIDE_DECLARE(bool, sn_kernel_any_opposed, (const sn_pose *pose, const sn_pose_block *other));
// Meanwhile it fetches the buffers of `next` into the cache.
SN_WIDE_DECLARE(void, sn_kernel_to_model, (const sn_pose *pose, const sn_pose *next));

// A difference is what is added to a reference to give a pose: its rotation follows the reference's.
SN_WIDE_DECLARE(void, sn_kernel_subtract, (sn_pose * pose, const sn_pose_block *reference));
SN_WIDE_DECLARE(void, sn_kernel_add,
                (sn_pose * pose, const sn_pose_block *difference, float weight, const float *mask));
// Adds `amount` of a difference and `seconds` of the rates that follow it in memory. Their rotations are
// modified Rodrigues parameters.
SN_WIDE_DECLARE(void, sn_kernel_offset,
                (sn_pose * pose, const sn_pose_block *offsets, float amount, float seconds));
