#include "character/common/poses.h"
#include "animation/skeleton.h"
#include "core/scratch.h"

sn_pose sn_create_pose(const sn_environment *env, const sn_model *model, bool with_model)
{
    void *memory = sn_heap_alloc(env->heap, sn_pose_size(model->skeleton, with_model));
    return sn_pose_init(model->skeleton, env->context->simd, memory, with_model);
}

sn_pose sn_scratch_pose(const sn_environment *env, const sn_model *model, sn_scratch *scratch)
{
    void *memory = sn_scratch_alloc(scratch, sn_pose_size(model->skeleton, true));
    return sn_pose_init(model->skeleton, env->context->simd, memory, true);
}

sn_transform sn_placed_joint(sn_transform place, float scale, const sn_pose *pose, int joint)
{
    return sn_transform_mul(place, (sn_transform){sn_vec3_scale(sn_pose_position(pose, joint), scale),
                                                  sn_pose_rotation(pose, joint)});
}

void sn_shift_roots(sn_pose *pose, sn_vec3 shift)
{
    for (int i = 0; i < pose->skeleton->root_count; i++) {
        int joint = (int)pose->skeleton->by_depth[i].joint;
        sn_trs local = sn_pose_local(pose, joint);
        local.position = sn_vec3_add(local.position, shift);
        sn_pose_set_local(pose, joint, local);
    }
}

void sn_tilt_roots(sn_pose *pose, sn_quat tilt)
{
    for (int i = 0; i < pose->skeleton->root_count; i++) {
        int joint = (int)pose->skeleton->by_depth[i].joint;
        sn_trs local = sn_pose_local(pose, joint);
        local.position = sn_quat_rotate(tilt, local.position);
        local.rotation = sn_quat_mul(tilt, local.rotation);
        sn_pose_set_local(pose, joint, local);
    }
}

int sn_same_joint(const sn_model *from, int joint, const sn_model *to)
{
    return joint < 0 ? -1 : sn_model_find_joint(to, sn_skeleton_joint_name(from->skeleton, joint));
}

bool sn_check_joint(const sn_model *model, int joint, const char *what, sn_error *error)
{
    return (joint >= 0 && joint < model->joint_count) ||
           sn_fail(error, "%s is not a joint of the model", what);
}
