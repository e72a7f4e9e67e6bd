// Stacks an animator's layers into a pose, and reads the motion of its base.
#include "animation/animator.h"
#include "animation/kernels.h"
#include "animation/skeleton.h"

// A layer's blend with what is under it, among the windings of its mixer.
static const uint32_t LAYER_BLEND = UINT32_MAX;

static void add_difference(sn_pose *pose, const sn_pose *difference, float weight, const float *mask,
                           sn_windings *windings)
{
    sn_pose_block blocks[SN_MAX_POSE_BLOCKS];
    sn_pose share = {pose->skeleton, blocks, NULL, pose->simd};
    if (weight < 1) {
        memset(blocks, 0, sn_pose_size(pose->skeleton, false));
        for (int block = 0; block < pose->skeleton->block_count; block++)
            for (int lane = 0; lane < SN_POSE_LANES; lane++)
                blocks[block].rotation[3][lane] = 1;
        sn_blend_wound(&share, difference, weight, mask, windings, LAYER_BLEND);
    }
    SN_WIDE_PICK(pose->simd, sn_kernel_add)(pose, weight < 1 ? blocks : difference->local, 1, mask);
}

static void apply_layer(const sn_layer *layer, sn_pose *pose, sn_windings *windings)
{
    sn_pose_block blocks[SN_MAX_POSE_BLOCKS];
    sn_pose own = {pose->skeleton, blocks, NULL, pose->simd};
    float weight =
        layer->weight > 0 ? layer->weight * sn_mixer_evaluate_wound(&layer->mixer, &own, windings) : 0;
    if (weight == 0)
        return;
    if (layer->mixer.additive)
        add_difference(pose, &own, weight, layer->mask, windings);
    else
        sn_blend_wound(pose, &own, weight, layer->mask, windings, LAYER_BLEND);
}

static inline void apply_base(const sn_layer *base, sn_pose *pose, sn_windings *windings)
{
    float coverage = base->weight * sn_mixer_evaluate_wound(&base->mixer, pose, windings);
    if (coverage == 0) {
        sn_pose_set_rest(pose);
    } else if (coverage < 1) {
        sn_pose rest = sn_rest_pose(pose->skeleton, pose->simd);
        sn_blend_wound(pose, &rest, 1 - coverage, NULL, windings, LAYER_BLEND);
    }
}

// `tracked` is NULL, or the animator itself.
static inline void evaluate(const sn_animator *animator, sn_pose *pose, sn_animator *tracked)
{
    for (int i = 0; i < animator->layer_count; i++) {
        const sn_layer *layer = &animator->layers[i];
        sn_windings windings;
        sn_mixer_recall(&layer->mixer, &windings);
        if (i == 0)
            apply_base(layer, pose, &windings);
        else
            apply_layer(layer, pose, &windings);
        if (tracked) {
            sn_mixer_remember(&tracked->layers[i].mixer, &windings);
            tracked->lacks_room |= sn_mixer_lacks_room(&layer->mixer);
        }
    }
}

void sn_animator_evaluate(const sn_animator *animator, sn_pose *pose)
{
    evaluate(animator, pose, NULL);
}

void sn_animator_evaluate_and_track(sn_animator *animator, sn_pose *pose)
{
    evaluate(animator, pose, animator);
}

void sn_animator_evaluate_morphs(const sn_animator *animator, float *weights)
{
    const sn_clip_set *set = animator->def.clips;
    for (int morph = 0; morph < set->morph_count; morph++)
        weights[morph] = set->morphs[morph].default_weight;
    sn_morph_mix mixes[SN_MAX_MORPHS];
    for (const sn_layer *layer = animator->layers; layer < animator->layers + animator->layer_count;
         layer++) {
        sn_mixer_mix_morphs(&layer->mixer, mixes);
        for (int morph = 0; morph < set->morph_count; morph++)
            weights[morph] = weights[morph] * (1 - layer->weight * mixes[morph].coverage) +
                             layer->weight * mixes[morph].sum;
    }
}

// Puts the motion of a clip that was played out before this step's transition in front of the rest.
static sn_root_motion after_played_out(const sn_animator *animator, sn_root_motion rest)
{
    sn_root_motion first = animator->played_out;
    sn_vec3 travel = sn_quat_rotate(sn_quat_axis_angle(SN_VEC3_Y, first.turn), rest.travel);
    return (sn_root_motion){sn_vec3_add(first.travel, travel), first.turn + rest.turn};
}

sn_animator_motion sn_animator_get_motion(const sn_animator *animator)
{
    sn_animator_motion motion = sn_mixer_motion(&animator->layers[0].mixer);
    motion.stride_velocity = sn_vec3_scale(motion.stride_velocity, animator->speed);
    if (animator->has_played_out)
        motion.root = after_played_out(animator, motion.root);
    return motion;
}

sn_root_motion sn_animator_root_motion(const sn_animator *animator)
{
    sn_root_motion motion = sn_mixer_root_motion(&animator->layers[0].mixer);
    return animator->has_played_out ? after_played_out(animator, motion) : motion;
}

bool sn_animator_is_lifting(const sn_animator *animator)
{
    const sn_mixer *mixer = &animator->layers[0].mixer;
    const sn_voice *voice = &mixer->voices[mixer->voice_count - 1];
    bool lifts = animator->has_played_out && animator->played_out.travel.y != 0;
    for (int k = 0; k < voice->clip_count && voice->moves & SN_MOVES_LIFT && !voice->was_at_rest; k++)
        lifts |= voice->clips[k].edits & SN_EDIT_TAKE_LIFT;
    return lifts;
}
