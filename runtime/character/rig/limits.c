// How far each limb may turn. A humanoid's limits are anatomical, and are stated in model space so that they
// hold whatever the rest pose is: arms out, arms down or in between.
#include "character/rig/limits.h"
#include "character/rig/proportions.h"
#include "character/rig/roles.h"
#include "core/assert.h"
#include "core/scratch.h"
#include <sinew/animation/clip.h>

#define DEGREES(angle) ((angle)*SN_PI / 180)

enum { STUDIED_CLIPS = 12, SAMPLES_PER_CLIP = 4 };

typedef struct cone {
    sn_vec3 middle; // for the left side of a body that faces +Z; zero is the bone's own direction in the rest
                    // pose
    float lean;     // radians by which the middle is then tipped forwards
    float swing, twist;
} cone;

static const cone CONES[SN_ROLE_COUNT] = {
    [SN_ROLE_OTHER] = {.swing = DEGREES(38), .twist = DEGREES(15)},
    [SN_ROLE_SPINE] = {.lean = DEGREES(10), .swing = DEGREES(28), .twist = DEGREES(22)},
    [SN_ROLE_CHEST] = {.lean = DEGREES(6), .swing = DEGREES(24), .twist = DEGREES(25)},
    [SN_ROLE_HEAD] = {.lean = DEGREES(4), .swing = DEGREES(42), .twist = DEGREES(60)},
    [SN_ROLE_UPPER_ARM] = {.middle = {0.85f, -0.35f, 0.35f}, .swing = DEGREES(95), .twist = DEGREES(75)},
    [SN_ROLE_HAND] = {.swing = DEGREES(45), .twist = DEGREES(50)},
    [SN_ROLE_THIGH] = {.middle = {0.17f, -0.8f, 0.55f}, .swing = DEGREES(60), .twist = DEGREES(35)},
    [SN_ROLE_FOOT] = {.swing = DEGREES(35), .twist = DEGREES(15)},
};

static const cone ANIMAL_THIGH = {.swing = DEGREES(80), .twist = DEGREES(15)};
static const float MAX_BEND = DEGREES(135);

static sn_transform rest_transform(const sn_rig *rig, int limb)
{
    return rig->model->joint_rests[rig->limbs[limb].joint];
}

// The way a limb points from its joint, in model space in the rest pose.
static sn_vec3 direction_of(const sn_rig *rig, int limb)
{
    sn_transform rest = rest_transform(rig, limb);
    sn_limb_role role = sn_joint_role(rig->model, rig->limbs[limb].joint);
    if (role == SN_ROLE_SPINE || role == SN_ROLE_CHEST || role == SN_ROLE_HEAD)
        return SN_VEC3_Y;
    int end = sn_limb_end(rig, limb);
    sn_vec3 to_center = sn_quat_rotate(rest.rotation, rig->limbs[limb].center.position);
    sn_vec3 to_end = end >= 0 ? sn_vec3_sub(rig->model->joint_rests[end].position, rest.position) : to_center;
    return sn_vec3_normalize_or(to_end, sn_vec3_normalize_or(to_center, SN_VEC3_Y));
}

// `own` and `parents` are the two frames in model space in the rest pose.
static void set_frames(sn_rig *rig, int index, sn_quat own, sn_quat parents)
{
    SN_ASSERT(rig->limbs[index].parent >= 0 && rig->limbs[index].parent < index);
    sn_rig_limb *limb = &rig->limbs[index];
    limb->frame = sn_quat_relative(rest_transform(rig, index).rotation, own);
    limb->parent_frame = sn_quat_relative(rest_transform(rig, limb->parent).rotation, parents);
}

static void set_cone(sn_rig *rig, int index, const cone *limits)
{
    sn_rig_limb *limb = &rig->limbs[index];
    sn_vec3 direction = direction_of(rig, index), middle = limits->middle;
    sn_quat facing = sn_facing_rotation(rig->model);
    sn_vec3 left = sn_quat_rotate(facing, SN_VEC3_X);
    if (sn_vec3_dot(sn_vec3_sub(rest_transform(rig, index).position, rest_transform(rig, 0).position), left) <
        0)
        middle.x = -middle.x;
    middle = sn_quat_rotate(sn_quat_axis_angle(left, limits->lean),
                            sn_vec3_normalize_or(sn_quat_rotate(facing, middle), direction));
    sn_quat own = sn_quat_between(SN_VEC3_Z, direction);
    set_frames(rig, index, own, sn_quat_mul(sn_quat_between(direction, middle), own));
    limb->is_hinge = false;
    limb->swing = limits->swing;
    limb->lower = -limits->twist;
    limb->upper = limits->twist;
}

static void set_hinge(sn_rig *rig, int index, sn_vec3 axis, float lower, float upper)
{
    sn_rig_limb *limb = &rig->limbs[index];
    sn_quat frame = sn_quat_between(SN_VEC3_Z, axis);
    set_frames(rig, index, frame, frame);
    limb->is_hinge = true;
    limb->lower = lower;
    limb->upper = upper;
}

// Sums, for every limb, the axis about which the model's own clips bend it, in model space in the rest pose.
// An animator knows better than any rule which way an elbow points.
static void study_bends(const sn_rig *rig, sn_scratch *scratch, sn_vec3 *bends)
{
    const sn_model *model = rig->model;
    void *memory = sn_scratch_alloc(scratch, sn_pose_size(model->skeleton, true));
    sn_pose pose = sn_pose_init(model->skeleton, SN_SIMD_SCALAR, memory, true);
    int clips = sn_mini(model->clip_count, STUDIED_CLIPS);
    for (int sample = 0; sample < clips * SAMPLES_PER_CLIP; sample++) {
        const sn_clip *clip = model->clips[sample / SAMPLES_PER_CLIP * model->clip_count / clips].clip;
        float phase = ((float)(sample % SAMPLES_PER_CLIP) + 0.5f) / SAMPLES_PER_CLIP;
        sn_clip_sample(clip, phase * sn_clip_duration(clip), &pose);
        sn_pose_update(&pose);
        for (int i = 1; i < rig->limb_count; i++) {
            const sn_rig_limb *limb = &rig->limbs[i];
            sn_quat turn = sn_quat_relative(sn_pose_rotation(&pose, rig->limbs[limb->parent].joint),
                                            sn_pose_rotation(&pose, limb->joint));
            sn_vec3 own = sn_quat_unrotate(rest_transform(rig, i).rotation, direction_of(rig, i));
            sn_vec3 bent = sn_quat_rotate(sn_quat_mul(rest_transform(rig, limb->parent).rotation, turn), own);
            sn_vec3 bend = sn_vec3_cross(direction_of(rig, limb->parent), bent);
            bends[i] = sn_vec3_add_scaled(bends[i], bend, 1.0f / (float)(clips * SAMPLES_PER_CLIP));
        }
    }
}

// A knee or elbow: from straight to folded, one way only. `usual` is the axis if nothing shows a better one.
static void set_one_way_hinge(sn_rig *rig, int index, sn_vec3 studied, sn_vec3 usual)
{
    const float clear_bend = 0.15f; // the sine of a bend that shows its direction
    sn_vec3 upper = direction_of(rig, rig->limbs[index].parent), lower = direction_of(rig, index);
    sn_vec3 rest_bend = sn_vec3_cross(upper, lower), axis = usual;
    if (sn_vec3_length(studied) > clear_bend)
        axis = studied;
    else if (sn_vec3_length(rest_bend) > clear_bend)
        axis = rest_bend;
    axis = sn_vec3_normalize_or(sn_vec3_reject(axis, upper), sn_vec3_perpendicular(upper));
    float bend = sn_atan2f(sn_vec3_dot(rest_bend, axis), sn_vec3_dot(upper, lower));
    set_hinge(rig, index, axis, -bend, sn_maxf(MAX_BEND - bend, 0));
}

void sn_limit_limbs(sn_rig *rig, sn_scratch *scratch)
{
    sn_vec3 bends[SN_MAX_LIMBS] = {0};
    study_bends(rig, scratch, bends);
    sn_quat facing = sn_facing_rotation(rig->model);
    sn_leg_def legs[SN_MAX_LEGS];
    int leg_count = rig->model->humanoid.found ? 0 : sn_find_legs(rig->model, legs);
    for (int i = 1; i < rig->limb_count; i++) {
        const sn_rig_limb *limb = &rig->limbs[i];
        sn_limb_role role = sn_joint_role(rig->model, limb->joint);
        const cone *limits = &CONES[role];
        bool is_knee = role == SN_ROLE_SHIN;
        for (int k = 0; k < leg_count; k++) {
            is_knee |= limb->joint == legs[k].shin && rig->limbs[limb->parent].joint == legs[k].thigh;
            limits = limb->joint == legs[k].thigh ? &ANIMAL_THIGH : limits;
        }
        if (is_knee)
            set_one_way_hinge(rig, i, bends[i], sn_quat_rotate(facing, SN_VEC3_X));
        else if (role == SN_ROLE_FOREARM)
            set_one_way_hinge(
                rig, i, bends[i],
                sn_vec3_cross(direction_of(rig, limb->parent), sn_quat_rotate(facing, SN_VEC3_Z)));
        else
            set_cone(rig, i, limits);
    }
}

void sn_override_limits(sn_rig *rig, int index, const sn_limb_override *override)
{
    sn_rig_limb *limb = &rig->limbs[index];
    if (limb->parent < 0)
        return;
    if (override->fields & SN_LIMB_HINGE) {
        sn_vec3 axis = SN_VEC3_X;
        if (override->fields & SN_LIMB_AXIS)
            axis = sn_vec3_normalize(override->axis);
        else if (limb->is_hinge)
            axis = sn_quat_rotate(sn_quat_mul(rest_transform(rig, index).rotation, limb->frame), SN_VEC3_Z);
        set_hinge(rig, index, axis, override->hinge[0], override->hinge[1]);
        return;
    }
    if ((override->fields & SN_LIMB_SWING) || (limb->is_hinge && (override->fields & SN_LIMB_TWIST))) {
        cone limits = CONES[SN_ROLE_OTHER];
        if (override->fields & SN_LIMB_SWING)
            limits.swing = override->swing;
        if (!limb->is_hinge)
            limits.twist = limb->upper;
        set_cone(rig, index, &limits);
    }
    if (override->fields & SN_LIMB_TWIST) {
        limb->lower = override->twist[0];
        limb->upper = override->twist[1];
    }
}
