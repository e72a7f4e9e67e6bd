// A joint is fitted to the pose and not only to the rig: clips slide shoulders and twist elbows, and a joint
// that could not hold that pose would jolt when the ragdoll starts, or fight its motor.
#include "character/ragdoll/muscles.h"
#include "character/common/poses.h"
#include "character/common/upright.h"
#include "character/ragdoll/blows.h"
#include "character/ragdoll/bodies.h"
#include "character/ragdoll/effort.h"
#include "character/ragdoll/exposure.h"
#include "character/ragdoll/tissue.h"
#include "character/rig/overlaps.h"
#include "core/assert.h"

static const float MUSCLE_HERTZ = 16;                        // at full strength, for a person
static const float MUSCLE_DAMPING = 3, LOOSE_DAMPING = 0.5f; // ratios, at full strength and at none
static const float MAX_HERTZ_SHARE = 0.07f; // of the substep rate: a chain of stiffer motors oscillates
// A drive's target is constant through the substeps, so it is set to where the pose was this fraction of a
// tick ago.
static const float AIM_LAG = 0.6f;
static const float SHOCK_SPEED =
    0.5f; // m/s: a blow that would give the whole body this speed causes full shock
static const float SHOCKED_STRENGTH = 0.09f, SHOCK_TIME = 0.7f;
static const float LIMIT_MARGIN = 0.1f;   // radians that a limit gives beyond an animated pose
static const float HINGE_SLACK = 0.02f;   // radians off its axis before a hinge is fitted anew
static const float ANCHOR_SLACK = 0.003f; // of the height

static sn_vec3 axis_of(sn_quat relative)
{
    return sn_quat_rotate(relative, SN_VEC3_Z);
}

// The limb's frame in its parent's, if its body were at `target`.
static sn_quat aim_of(const sn_limb *limb)
{
    return sn_quat_normalize(sn_quat_relative(limb->parent_frame.rotation,
                                              sn_quat_mul(limb->target.rotation, limb->frame.rotation)));
}

static void fit_frames(sn_limb *limb, bool is_hinge)
{
    limb->parent_frame.position = sn_transform_point(limb->target, limb->frame.position);
    if (!is_hinge)
        return;
    sn_quat aim = aim_of(limb);
    sn_vec3 wanted_axis = sn_quat_unrotate(aim, SN_VEC3_Z);
    limb->frame.rotation =
        sn_quat_normalize(sn_quat_mul(limb->frame.rotation, sn_quat_between(SN_VEC3_Z, wanted_axis)));
}

static void use_rig_limits(sn_limb *limb, const sn_rig_limb *plan)
{
    limb->swing = plan->swing;
    limb->lower = plan->lower;
    limb->upper = plan->upper;
}

static void write_fit(const sn_limb *limb, sn_joint_def *def)
{
    def->frame_a = limb->frame;
    def->frame_b = limb->parent_frame;
    def->limited = true;
    def->lower = limb->lower;
    def->upper = limb->upper;
    if (def->type == SN_JOINT_CONE)
        def->swing = limb->swing;
}

static void refit(const sn_environment *env, const sn_limb *limb)
{
    sn_joint_def def = sn_joint_describe(env->world, limb->joint);
    write_fit(limb, &def);
    sn_change_joint(env, limb->joint, &def);
}

static void find_socket(sn_ragdoll *ragdoll, const sn_figure *figure, int index)
{
    const sn_rig_limb *plan = &ragdoll->rig->limbs[index];
    sn_transform parent =
        sn_placed_joint(SN_TRANSFORM_IDENTITY, 1, &figure->pose, ragdoll->rig->limbs[plan->parent].joint);
    ragdoll->limbs[index].socket = sn_transform_unpoint(parent, sn_pose_position(&figure->pose, plan->joint));
}

static sn_joint_drive slack_drive(const sn_limb *limb)
{
    return (sn_joint_drive){.target = SN_QUAT_IDENTITY,
                            .max_torque = SN_TISSUE_YIELD * sn_limb_weight(limb),
                            .viscosity = limb->viscosity};
}

void sn_join_limb(sn_ragdoll *ragdoll, const sn_environment *env, const sn_figure *figure, int index)
{
    SN_ASSERT(index > 0 && sn_handle_is_null(ragdoll->limbs[index].joint.handle));
    const sn_rig_limb *plan = &ragdoll->rig->limbs[index];
    sn_limb *limb = &ragdoll->limbs[index];
    limb->target = sn_transform_relative(sn_posed_limb(ragdoll, figure, plan->parent),
                                         sn_posed_limb(ragdoll, figure, index));
    limb->frame = sn_transform_relative(sn_limb_center(ragdoll, figure, index),
                                        (sn_transform){SN_VEC3_ZERO, plan->frame});
    limb->parent_frame.rotation =
        sn_quat_relative(sn_limb_center(ragdoll, figure, plan->parent).rotation, plan->parent_frame);
    fit_frames(limb, plan->is_hinge);
    use_rig_limits(limb, plan);
    limb->aim = aim_of(limb);
    find_socket(ragdoll, figure, index);

    sn_joint_def def = sn_default_joint_def(plan->is_hinge ? SN_JOINT_HINGE : SN_JOINT_CONE);
    def.a = limb->body;
    def.b = ragdoll->limbs[plan->parent].body;
    write_fit(limb, &def);
    limb->viscosity = SN_JOINT_VISCOSITY / sn_tempo(figure) * limb->inertia;
    def.friction = SN_JOINT_FRICTION * sn_limb_weight(limb);
    def.drive = slack_drive(limb);
    limb->joint = sn_make_joint(env, &def);
}

static void find_crossings(sn_ragdoll *ragdoll, const sn_figure *figure, const sn_transform *posed)
{
    const sn_rig *rig = ragdoll->rig;
    sn_transform centers[SN_MAX_LIMBS];
    for (int i = 0; i < ragdoll->count; i++) {
        if (!sn_limb_is_free(ragdoll, i))
            continue;
        const sn_rig_limb *plan = &rig->limbs[i];
        sn_vec3 center =
            sn_vec3_scale(sn_vec3_sub(posed[i].position, figure->transform.position), 1 / figure->scale);
        centers[i] = (sn_transform){center, posed[i].rotation};
        sn_limb *limb = &ragdoll->limbs[i];
        limb->crossed |= sn_find_overlaps(rig, centers, i, ragdoll->free & ~(plan->overlaps | limb->crossed));
    }
}

static void pass_through_crossed(const sn_ragdoll *ragdoll, const sn_environment *env, sn_limb *limb)
{
    for (uint64_t changed = limb->crossed ^ limb->passing; changed; changed &= changed - 1) {
        int other = __builtin_ctzll(changed);
        sn_set_passing(env, limb->body, ragdoll->limbs[other].body, limb->crossed >> other & 1);
    }
    limb->passing = limb->crossed;
}

bool sn_widen_limits(sn_limb *limb, sn_quat aim, bool is_hinge)
{
    float twist = sn_quat_twist_angle(aim, SN_VEC3_Z);
    bool widened = twist < limb->lower || twist > limb->upper;
    if (twist < limb->lower)
        limb->lower = sn_maxf(twist - LIMIT_MARGIN, -SN_PI);
    if (twist > limb->upper)
        limb->upper = sn_minf(twist + LIMIT_MARGIN, SN_PI);
    float swing = is_hinge ? 0 : sn_acosf(axis_of(aim).z);
    if (swing <= limb->swing || is_hinge)
        return widened;
    limb->swing = sn_minf(swing + LIMIT_MARGIN, SN_PI);
    return true;
}

static void tense(sn_ragdoll *ragdoll, const sn_environment *env, const sn_figure *figure, int index,
                  float strength)
{
    sn_limb *limb = &ragdoll->limbs[index];
    bool is_hinge = ragdoll->rig->limbs[index].is_hinge;
    sn_quat aim = aim_of(limb);
    sn_vec3 turn = sn_tick_turn(limb->aim, aim);
    float gap =
        sn_vec3_distance(sn_transform_point(limb->target, limb->frame.position), limb->parent_frame.position);
    bool has_slipped = gap > ANCHOR_SLACK * figure->height ||
                       (is_hinge && axis_of(aim).z < 1 - 0.5f * HINGE_SLACK * HINGE_SLACK);
    if (has_slipped) {
        fit_frames(limb, is_hinge);
        aim = aim_of(limb);
    }
    limb->needs_refit = sn_widen_limits(limb, aim, is_hinge) || has_slipped;

    const float fastest = 30; // rad/s: anything faster is a cut between clips
    turn = sn_vec3_length(turn) < fastest * env->dt ? turn : SN_VEC3_ZERO;
    sn_vec3 back = sn_vec3_scale(turn, -0.5f * AIM_LAG);
    // Muscle and viscosity share one bound. A muscle that is weaker than that bound is softer in proportion.
    float power = SN_MUSCLE_POWER * strength * strength, bound = sn_maxf(power, SN_TISSUE_YIELD);
    limb->drive = (sn_joint_drive){
        .target = sn_quat_normalize(sn_quat_mul((sn_quat){back.x, back.y, back.z, 1}, aim)),
        .velocity = sn_vec3_scale(turn, 1 / env->dt),
        .hertz = sn_minf(MUSCLE_HERTZ * strength * sqrtf(power / bound) / sn_tempo(figure),
                         MAX_HERTZ_SHARE * (float)env->substeps / env->dt),
        .damping = sn_lerpf(LOOSE_DAMPING, MUSCLE_DAMPING, strength),
        .max_torque =
            bound * sn_limb_weight(limb) + sn_minf(strength / SN_HUMAN_STRENGTH, 1) * limb->held_torque,
        .inertia = limb->inertia + limb->held_inertia,
        .viscosity = limb->viscosity,
    };
    limb->aim = aim;
}

// Joints with no limb follow the animation as closely as the limb that carries them does.
static void follow_animation(sn_ragdoll *ragdoll, const sn_environment *env, const sn_figure *figure)
{
    const float follow_rate = 60; // 1/s at full strength
    float weights[SN_MAX_JOINTS] = {0};
    for (int joint = 0; joint < figure->model->joint_count; joint++) {
        float strength = ragdoll->limbs[sn_rig_limb_of(ragdoll->rig, joint)].strength;
        weights[joint] = strength == 1 ? 1 : sn_minf(strength * follow_rate * env->dt, 1);
    }
    sn_pose_blend(&ragdoll->held, &ragdoll->held, &figure->pose, 1, weights);
}

void sn_aim_limbs(sn_ragdoll *ragdoll, const sn_environment *env, const sn_figure *figure)
{
    sn_transform posed[SN_MAX_LIMBS];
    for (int i = 0; i < ragdoll->count; i++) {
        const sn_rig_limb *plan = &ragdoll->rig->limbs[i];
        posed[i] = sn_posed_limb(ragdoll, figure, i);
        bool is_jointed = i > 0 && sn_limb_is_free(ragdoll, i);
        ragdoll->limbs[i].target =
            is_jointed ? sn_transform_relative(posed[plan->parent], posed[i]) : posed[i];
        if (is_jointed && plan->detached && sn_muscle_can_pull(&ragdoll->limbs[i]))
            find_socket(ragdoll, figure, i);
    }
    if (ragdoll->free && ragdoll->strength > 0) {
        follow_animation(ragdoll, env, figure);
        find_crossings(ragdoll, figure, posed);
        ragdoll->shock = sn_maxf(ragdoll->shock - env->dt / (SHOCK_TIME * sn_tempo(figure)), 0);
        sn_shock_muscles(ragdoll, figure, sn_impulse_since_step(ragdoll, env));
        float tone = sn_lerpf(1, SHOCKED_STRENGTH, sn_smoothstep(ragdoll->shock));
        sn_plan_efforts(ragdoll, env, figure, posed, tone);
        for (int i = 1; i < ragdoll->count; i++)
            if (sn_limb_is_free(ragdoll, i) && sn_muscle_can_pull(&ragdoll->limbs[i]))
                tense(ragdoll, env, figure, i, ragdoll->limbs[i].strength * tone);
    }
}

static void pull(const sn_environment *env, const sn_limb *limb)
{
    if (limb->needs_refit)
        refit(env, limb);
    SN_ON_JOINT(env, limb->joint, sn_joint_set_drive(env->world, limb->joint, &limb->drive, sn_refusal));
}

static void relax(sn_ragdoll *ragdoll, const sn_environment *env, const sn_figure *figure, int index)
{
    sn_limb *limb = &ragdoll->limbs[index];
    limb->drive = slack_drive(limb);
    limb->is_elastic = ragdoll->is_slumped;
    if (limb->is_elastic) {
        limb->drive.hertz = SN_TISSUE_HERTZ / sn_tempo(figure);
        limb->drive.inertia = limb->inertia;
    }
    SN_ON_JOINT(env, limb->joint, sn_joint_set_drive(env->world, limb->joint, &limb->drive, sn_refusal));
    use_rig_limits(limb, &ragdoll->rig->limbs[index]);
    refit(env, limb);
    limb->crossed = 0;
}

// Muscles that are stiff enough to follow a clip would hide a blow, so one slackens them for a moment.
void sn_shock_muscles(sn_ragdoll *ragdoll, const sn_figure *figure, float impulse)
{
    float shock = impulse / (figure->mass * SHOCK_SPEED * sn_tempo(figure));
    ragdoll->shock = sn_clampf(shock, ragdoll->shock, 1);
}

void sn_drive_limbs(sn_ragdoll *ragdoll, const sn_environment *env, const sn_figure *figure)
{
    bool is_powered = ragdoll->free && ragdoll->strength > 0;
    for (int i = 0; i < ragdoll->count; i++) {
        bool is_tense = i > 0 && sn_limb_is_free(ragdoll, i) && sn_muscle_can_pull(&ragdoll->limbs[i]);
        if (ragdoll->anchors >> i & 1) // see sn_drive_anchors
            continue;
        if (!sn_limb_is_free(ragdoll, i) && ragdoll->is_solid)
            sn_drive_solid_limb(&ragdoll->limbs[i], env, figure);
        else if (!sn_limb_is_free(ragdoll, i))
            SN_ON_BODY(env, ragdoll->limbs[i].body,
                       sn_body_move_to(env->world, ragdoll->limbs[i].body, ragdoll->limbs[i].target, env->dt,
                                       sn_refusal));
        else if (is_tense)
            pull(env, &ragdoll->limbs[i]);
        else if (ragdoll->limbs[i].is_tense || (i > 0 && ragdoll->limbs[i].is_elastic != ragdoll->is_slumped))
            relax(ragdoll, env, figure, i);
        ragdoll->limbs[i].is_tense = is_tense;
        if (is_powered && sn_limb_is_free(ragdoll, i))
            sn_make_effort(env, &ragdoll->limbs[i]);
        pass_through_crossed(ragdoll, env, &ragdoll->limbs[i]);
    }
    if (!is_powered)
        ragdoll->poses_followed = 0;
}
