// Stacks an animator's layers into a pose, and reads the motion of its base.
#include "animation/animator.h"
#include "animation/kernels.h"
#include "animation/skeleton.h"

static void apply_layer(const sn_layer *layer, sn_pose *pose)
{
    sn_pose_block blocks[SN_MAX_POSE_BLOCKS];
    sn_pose own = {pose->skeleton, blocks, NULL, pose->simd};
    float weight = layer->weight * sn_mixer_evaluate(&layer->mixer, &own);
    if (weight == 0)
        return;
    if (layer->mixer.additive)
        SN_WIDE_PICK(pose->simd, sn_kernel_add)(pose, blocks, weight, layer->mask);
    else
        sn_pose_blend(pose, pose, &own, weight, layer->mask);
}

void sn_animator_evaluate(const sn_animator *animator, sn_pose *pose)
{
    const sn_layer *base = &animator->layers[0];
    float coverage = base->weight * sn_mixer_evaluate(&base->mixer, pose);
    if (coverage == 0) {
        sn_pose_set_rest(pose);
    } else if (coverage < 1) {
        sn_pose rest = sn_rest_pose(pose->skeleton, pose->simd);
        sn_pose_blend(pose, &rest, pose, coverage, NULL);
    }
    for (int i = 1; i < animator->layer_count; i++)
        if (animator->layers[i].weight > 0)
            apply_layer(&animator->layers[i], pose);
}

sn_animator_motion sn_animator_get_motion(const sn_animator *animator)
{
    sn_animator_motion motion = sn_mixer_motion(&animator->layers[0].mixer);
    motion.stride_velocity = sn_vec3_scale(motion.stride_velocity, animator->speed);
    return motion;
}

sn_root_motion sn_animator_root_motion(const sn_animator *animator)
{
    return sn_mixer_root_motion(&animator->layers[0].mixer);
}
