// Whole poses: their buffers, their local transforms, and the way from those to model space.
#include <sinew/animation/pose.h>

#include "animation/kernels.h"
#include "animation/matrix.h"
#include "animation/pose_access.h"
#include "animation/skeleton.h"
#include "core/assert.h"

static size_t local_size(const sn_skeleton *skeleton)
{
    return (size_t)skeleton->block_count * sizeof(sn_pose_block);
}

int sn_pose_block_count(const sn_skeleton *skeleton)
{
    return skeleton->block_count;
}

size_t sn_pose_size(const sn_skeleton *skeleton, bool with_model)
{
    return local_size(skeleton) + (with_model ? (size_t)skeleton->joint_count * sizeof(sn_joint_matrix) : 0);
}

sn_pose sn_pose_init(const sn_skeleton *skeleton, sn_simd simd, void *memory, bool with_model)
{
    sn_pose pose = {skeleton, memory, NULL, simd};
    sn_pose_set_rest(&pose);
    if (with_model) {
        pose.model = (sn_joint_matrix *)((char *)memory + local_size(skeleton));
        sn_pose_update(&pose);
    }
    return pose;
}

void sn_pose_set_rest(sn_pose *pose)
{
    sn_pose rest = sn_rest_pose(pose->skeleton, pose->simd);
    sn_pose_copy(pose, &rest);
}

void sn_pose_copy(sn_pose *pose, const sn_pose *source)
{
    SN_ASSERT(pose->skeleton->block_count == source->skeleton->block_count);
    memmove(pose->local, source->local, local_size(pose->skeleton));
    pose->resting = source->resting;
}

void sn_pose_swap(sn_pose *a, sn_pose *b)
{
    SN_ASSERT(a->skeleton->block_count == b->skeleton->block_count);
    sn_pose_block *local = a->local;
    uint64_t resting = a->resting;
    a->local = b->local;
    a->resting = b->resting;
    b->local = local;
    b->resting = resting;
}

static inline sn_trs local_of(const sn_pose *pose, int joint)
{
    SN_ASSERT(joint >= 0 && joint < pose->skeleton->joint_count);
    const sn_pose_block *vectors = sn_vector_block(pose, (int)((unsigned)joint / SN_POSE_LANES));
    int lane = (int)((unsigned)joint % SN_POSE_LANES);
    return (sn_trs){sn_lane_vec3(vectors->position, lane), sn_lane_rotation(pose->local, joint),
                    sn_lane_vec3(vectors->scale, lane)};
}

sn_trs sn_pose_local(const sn_pose *pose, int joint)
{
    return local_of(pose, joint);
}

void sn_pose_set_local(sn_pose *pose, int joint, sn_trs local)
{
    SN_ASSERT(joint >= 0 && joint < pose->skeleton->joint_count);
    pose->resting &= ~sn_block_bit(joint / SN_POSE_LANES);
    sn_lane_set(pose->local, joint, local);
}

void sn_pose_blend(sn_pose *pose, const sn_pose *from, const sn_pose *to, float weight, const float *mask)
{
    SN_ASSERT(from->skeleton->block_count == pose->skeleton->block_count);
    SN_ASSERT(to->skeleton->block_count == pose->skeleton->block_count);
    SN_WIDE_PICK(pose->simd, sn_kernel_blend)(pose, from, to, weight, mask);
}

void sn_pose_update(sn_pose *pose)
{
    sn_pose_update_and_prefetch(pose, pose);
}

void sn_pose_update_and_prefetch(sn_pose *pose, const sn_pose *next)
{
    SN_ASSERT(pose->model);
    SN_WIDE_PICK(pose->simd, sn_kernel_to_model)(pose, next);
}

void sn_pose_update_joint(sn_pose *pose, int joint)
{
    SN_ASSERT(pose->model);
    sn_trs local = local_of(pose, joint);
    float matrix[12];
    SN_LOCAL_MATRIX(float, matrix, local.rotation, local.position, local.scale);
    int parent = pose->skeleton->parents[joint];
    sn_matrix_append_local(&pose->model[joint],
                           parent == SN_NO_JOINT ? &SN_MATRIX_IDENTITY : &pose->model[parent], matrix, 1);
}

void sn_pose_update_subtree(sn_pose *pose, int root)
{
    int count;
    const int *joints = sn_skeleton_subtree(pose->skeleton, root, &count);
    // The kernel takes about a third of the time for each joint.
    if (3 * count > pose->skeleton->joint_count) {
        sn_pose_update(pose);
        return;
    }
    for (int i = 0; i < count; i++)
        sn_pose_update_joint(pose, joints[i]);
}
