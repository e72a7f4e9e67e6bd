// Poses: every joint's local transform, eight joints to a block, and its matrix in model space.
// Results have the same bits on every SIMD path. Nothing here allocates, so any thread may call it.
#pragma once

#include <sinew/animation/skeleton.h>
#include <sinew/core/context.h>

#include <stddef.h>
#include <stdint.h>

enum { SN_POSE_LANES = 8 };

// Joint j is lane j % 8 of block j / 8. Unused lanes hold the identity.
typedef struct sn_pose_block {
    float rotation[4][SN_POSE_LANES];
    float position[3][SN_POSE_LANES];
    float scale[3][SN_POSE_LANES];
} sn_pose_block;

// A column-major 4x4 matrix, as OpenGL and cglm lay it out: columns[3] is the joint's position.
typedef struct sn_joint_matrix {
    float columns[4][4];
} sn_joint_matrix;

// A view of the caller's buffers, which need a float's alignment and are quickest with a cache line's.
// A copy of the view is for reading only, since writing changes `resting`.
typedef struct sn_pose {
    const sn_skeleton *skeleton;
    sn_pose_block *local;   // sn_pose_block_count of them
    sn_joint_matrix *model; // one per joint; NULL in a pose that is only sampled into and blended
    sn_simd simd;
    // Bit b % 64 promises that block b has the positions and scales of the rest pose, which most clips leave
    // alone, so that they need be neither written nor read. Code that writes to `local` itself zeroes it.
    uint64_t resting;
} sn_pose;

int sn_pose_block_count(const sn_skeleton *skeleton);

// Lays a rest pose out in sn_pose_size bytes of the caller's memory. `local` is the start of that memory.
size_t sn_pose_size(const sn_skeleton *skeleton, bool with_model);
sn_pose sn_pose_init(const sn_skeleton *skeleton, sn_simd simd, void *memory, bool with_model);

// These touch local transforms alone: follow them with an update before reading model space.
void sn_pose_set_rest(sn_pose *pose);
void sn_pose_copy(sn_pose *pose, const sn_pose *source);
void sn_pose_swap(sn_pose *a, sn_pose *b); // trades their `local` buffers
sn_trs sn_pose_local(const sn_pose *pose, int joint);
void sn_pose_set_local(sn_pose *pose, int joint, sn_trs local);

// pose = from, moved towards `to` by weight * mask[joint]. `mask` is NULL, or has 8 weights for each block.
// `pose` may be `from` or `to`. Rotations take the shorter way, within 0.001 rad of exact slerp.
void sn_pose_blend(sn_pose *pose, const sn_pose *from, const sn_pose *to, float weight, const float *mask);

// Local to model space: for every joint, or for `root` and all below it.
void sn_pose_update(sn_pose *pose);
void sn_pose_update_subtree(sn_pose *pose, int root);

// sn_pose_update for a loop over a crowd: meanwhile it fetches the buffers that will be written next.
void sn_pose_update_and_prefetch(sn_pose *pose, const sn_pose *next);

// A joint in model space, read from its matrix. Shear is dropped, and a mirror is a negative scale on all
// axes.
sn_vec3 sn_pose_position(const sn_pose *pose, int joint);
sn_quat sn_pose_rotation(const sn_pose *pose, int joint);
sn_trs sn_pose_model(const sn_pose *pose, int joint);

// Each takes model space, rewrites the joint's local transform, and updates the joint and all below it.
void sn_pose_set_position(sn_pose *pose, int joint, sn_vec3 position);
void sn_pose_rotate(sn_pose *pose, int joint, sn_quat turn); // about the joint's own position

// For rewriting many joints in one pass, parents first. Each updates the joint's own matrix and leaves those
// below it stale. sn_pose_place_joint takes model space; a NULL `position` keeps the bone's length.
void sn_pose_update_joint(sn_pose *pose, int joint);
void sn_pose_rotate_joint(sn_pose *pose, int joint, sn_quat turn);
void sn_pose_place_joint(sn_pose *pose, int joint, const sn_vec3 *position, sn_quat rotation);

// Turns a joint about a model-space axis, and leaves its own matrix stale as well.
void sn_pose_turn_local(sn_pose *pose, int joint, sn_quat turn);
