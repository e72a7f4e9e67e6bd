#include "character/balance/stagger.h"
#include "character/balance/course.h"
#include "character/balance/gliding.h"
#include "character/balance/legs.h"
#include "character/balance/reckoning.h"
#include "character/balance/reflexes.h"
#include "character/balance/terrain.h"
#include "character/balance/verdict.h"
#include "character/common/poses.h"
#include "character/common/upright.h"
#include "character/ragdoll/bodies.h"

static const float GIVE = 0.15f, HUNCH = 0.18f; // radians of lean: the way that it is thrown, and forwards
static const float STOOP = 1.6f;      // radians of lean, for hips that have sunk by all their height
static const float LANDING_HASTE = 2; // a landing presses with several times its weight
static const float RUNNING_HASTE = 2; // a runner's feet are down for under half the time
static const float ALARM_RISE = 0.05f, ALARM_FALL = 0.3f, PULL_SMOOTHING = 0.15f; // seconds, for a person

// Capsules are fatter than a knee or an ankle, and harder than a belly. They would catch where real legs
// brush past each other, or press into the trunk.
static void let_legs_brush_past(const sn_anatomy *anatomy, sn_ragdoll *ragdoll)
{
    uint64_t trunk = 0;
    for (int i = anatomy->chest; i > 0; i = ragdoll->rig->limbs[i].parent)
        trunk |= (uint64_t)1 << i;
    for (int i = 1; i < ragdoll->count; i++) {
        uint64_t others = anatomy->leg_limbs >> i & 1 ? anatomy->leg_limbs | trunk
                                                      : (trunk >> i & 1 ? anatomy->leg_limbs : 0);
        ragdoll->limbs[i].crossed |= others & (((uint64_t)1 << i) - 1) & ~ragdoll->rig->limbs[i].overlaps;
    }
}

void sn_begin_stagger(sn_stagger *stagger, sn_ragdoll *ragdoll, const sn_environment *env,
                      const sn_figure *figure)
{
    *stagger = (sn_stagger){.anatomy = sn_measure_anatomy(ragdoll, figure),
                            .center = sn_ragdoll_center_of_mass(ragdoll, env, figure),
                            .ground_friction = 1,
                            .first_foot = -1,
                            .landing.speed = -1,
                            .pendulum.floor = figure->transform.position.y};
    const sn_anatomy *anatomy = &stagger->anatomy;
    sn_senses senses = {.anatomy = anatomy, .ragdoll = ragdoll, .env = env};
    for (int side = 0; side < 2 && anatomy->has_legs; side++)
        if (sn_is_on_toe_tips(&senses, side))
            sn_stiffen_toes(&stagger->anatomy.soles[side]);
    sn_fit_soles(anatomy, ragdoll, env, figure);
    let_legs_brush_past(anatomy, ragdoll);
}

static void feel_alarm(sn_stagger *stagger, const sn_senses *senses)
{
    sn_vec3 thrown = sn_throw_of(&stagger->pendulum);
    float alarm = sn_clampf(2.2f * sn_vec3_length(thrown) / stagger->anatomy.leg_length - 0.25f, 0, 1);
    float seconds = (alarm > stagger->alarm ? ALARM_RISE : ALARM_FALL) * stagger->anatomy.tempo;
    if (alarm > 0.5f * stagger->alarm)
        stagger->way = sn_vec3_normalize(sn_vec3_add_scaled(stagger->way, sn_vec3_normalize(thrown), 0.3f));
    stagger->alarm = sn_lerpf(alarm, stagger->alarm, sn_decay(senses->env->dt, seconds));
}

// The trunk leans the way that it is thrown, most of all forwards. It stoops in a squat.
static sn_vec3 give_way(const sn_stagger *stagger, const sn_senses *senses)
{
    sn_vec3 ahead = sn_quat_rotate(senses->heading, SN_VEC3_Z);
    float forwards = sn_vec3_dot(stagger->way, ahead);
    sn_vec3 tipping = sn_vec3_add_scaled(sn_vec3_scale(stagger->way, GIVE), ahead,
                                         HUNCH * (0.4f + 0.6f * sn_maxf(forwards, 0)));
    float squat = sn_maxf(0.88f - sn_hips_share(stagger, senses), 0);
    return sn_torque_of(sn_vec3_add_scaled(sn_vec3_scale(tipping, stagger->alarm), ahead, STOOP * squat));
}

static void stay_up(sn_stagger *stagger, const sn_senses *senses, sn_motor *motors)
{
    sn_gait *gait = &stagger->gait;
    feel_alarm(stagger, senses);
    sn_follow_clips(motors, senses, stagger->anatomy.has_legs && senses->ground.is_touching ? 1 : 0);
    sn_throw_arms_out(motors, senses, stagger->alarm, stagger->way);
    if (stagger->anatomy.chest > 0) // the shoulders go on facing as the game asks
        sn_turn_aim(motors, senses, stagger->anatomy.chest, sn_v3(0, -0.5f * stagger->hip_turn, 0));
    if (stagger->anatomy.head > 0)
        sn_turn_aim(motors, senses, stagger->anatomy.head, sn_v3(0, -0.5f * stagger->hip_turn, 0));
    if (stagger->is_hanging)
        sn_hang_by_arms(motors, senses);
    else if (stagger->has_hung)
        sn_keep_arms_still(motors, senses);
    else if (!senses->ground.is_touching || gait->is_landing)
        sn_spare_walls(motors, senses);
    sn_bear_load(motors, senses, &stagger->carrying);
    if (!stagger->anatomy.has_legs) {
        stagger->assist = sn_plan_sway(senses, &stagger->pendulum);
        return;
    }
    sn_carriage carriage = {.load = -stagger->pull.y, .haste = 1};
    if (stagger->is_running) {
        carriage.haste = RUNNING_HASTE;
        carriage.lift = sn_minf(sn_plan_run(&stagger->run, gait, senses, &stagger->pendulum, stagger->stride),
                                2.5f * 9.81f);
    } else {
        if (!sn_plan_glide(gait, senses, &stagger->pendulum))
            sn_plan_steps(gait, senses, &stagger->pendulum);
        carriage.lean = give_way(stagger, senses);
        if (gait->is_landing)
            carriage.haste = LANDING_HASTE;
        carriage.lift = sn_plan_lift(gait, senses, &stagger->pendulum, stagger->alarm);
    }
    if (!senses->ground.is_touching && (stagger->is_hanging || sn_is_far_from_ground(gait))) {
        sn_hold_gait(gait, senses);
        return;
    }
    sn_support support = sn_plan_support(gait, senses, &stagger->pendulum, &carriage);
    stagger->assist = support.assist;
    for (int side = 0; side < 2; side++)
        sn_aim_leg(motors, senses, gait, &support, side);
}

static void fall(sn_stagger *stagger, const sn_senses *senses, sn_motor *motors)
{
    const sn_anatomy *anatomy = &stagger->anatomy;
    sn_vec3 tipping =
        sn_vec3_add_scaled(sn_flat(senses->up), sn_tipping_of(senses->trunk_spin), 0.1f * anatomy->tempo);
    stagger->way = sn_vec3_normalize_or(tipping, stagger->way);
    sn_follow_clips(motors, senses, 0);
    sn_brace(motors, senses, stagger->way);
    sn_absorb_with_arms(motors, senses, stagger->arm_yield_time);
    sn_judge_fall(stagger, senses);
}

void sn_steer_stagger(sn_stagger *stagger, const sn_balance_def *def, sn_ragdoll *ragdoll,
                      const sn_environment *env, const sn_figure *figure)
{
    sn_senses senses;
    sn_figure turned = sn_turn_hips(stagger, ragdoll, env, figure);
    sn_sense(&senses, &stagger->anatomy, ragdoll, env, &turned);
    senses.is_held |= stagger->is_coupled && senses.tied_limbs;
    if (stagger->is_hauled && senses.tied_limbs) {
        senses.is_held = true;
        senses.load.mass = 0;
    }
    sn_vec3 wanted = figure->wanted_velocity;
    if (stagger->anatomy.has_legs && !senses.is_held)
        wanted = sn_make_way(&stagger->pusher, figure, wanted);
    bool is_making_way = !sn_vec3_equal(wanted, figure->wanted_velocity);
    if (stagger->anatomy.has_legs && (senses.feet[0].is_pinned || senses.feet[1].is_pinned))
        wanted = SN_VEC3_ZERO;
    if (is_making_way)
        stagger->quiet_time = 0;
    stagger->pendulum.chaser = sn_flat(stagger->pusher.point);
    stagger->pendulum.chaser_velocity = is_making_way && sn_is_close_behind(&stagger->pusher, figure)
                                            ? sn_vec3_scale(stagger->pusher.way, stagger->pusher.speed)
                                            : SN_VEC3_ZERO;
    sn_vec3 course = sn_hold_course(stagger, &senses, sn_steer_cart(&stagger->carrying, &senses, wanted));
    if (stagger->anatomy.has_legs && !stagger->is_falling)
        sn_choose_gait(stagger, &senses, course);
    if (stagger->anatomy.has_legs)
        sn_plan_toes(&stagger->toes, &senses);
    if (!stagger->has_begun)
        stagger->landing.rise_speed = senses.velocity.y;
    sn_feel_landing(&stagger->landing, &senses, stagger->gait.is_airborne && !stagger->is_falling);
    stagger->has_begun = true;
    stagger->footing = (sn_footing){senses.ground.body, senses.ground.point, senses.ground.normal};
    stagger->time += env->dt;
    stagger->quiet_time += env->dt;
    stagger->center = senses.center;
    stagger->twist =
        sn_wrap_angle(sn_heading(senses.forward) - sn_yaw_of(senses.heading) + stagger->hip_turn);
    stagger->assist = (sn_assist){0};
    sn_anatomy laden = stagger->anatomy;
    if (!stagger->is_falling)
        sn_take_up_load(&stagger->carrying, &senses, &laden);
    float kept = sn_decay(env->dt, PULL_SMOOTHING * stagger->anatomy.tempo);
    stagger->pull = sn_vec3_lerp(senses.pull, stagger->pull, kept);
    stagger->pull_torque = sn_vec3_lerp(senses.pull_torque, stagger->pull_torque, kept);
    if (stagger->has_hung && !stagger->is_hanging) // what it has let go of must not skew its landing
        stagger->pull = stagger->pull_torque = SN_VEC3_ZERO;
    sn_model_pendulum(stagger, def, &senses, course);
    stagger->is_hanging = sn_hangs(stagger, &senses);
    stagger->has_hung = stagger->is_hanging || (stagger->has_hung && !senses.ground.is_touching);

    sn_motor motors[SN_MAX_LIMBS];
    if (!stagger->is_falling && sn_has_toppled(stagger, &senses)) {
        stagger->is_falling = true;
        stagger->outcome = SN_TOPPLED;
    }
    if (stagger->is_falling) {
        fall(stagger, &senses, motors);
    } else {
        stay_up(stagger, &senses, motors);
        sn_judge_recovery(stagger, &senses);
        if (!senses.is_held && senses.ground.is_touching && sn_is_cornered(&stagger->pusher, figure))
            stagger->outcome = SN_REGAINED;
    }
    for (int i = 0; i < ragdoll->count; i++)
        motors[i].tension.power *= 1 - stagger->landing.weakness;
    senses.anatomy = &stagger->anatomy; // a load makes it no stronger
    sn_set_motors(ragdoll, &senses, motors);
    // The legs no longer do what the clips do, so the clips' accelerations would only disturb them.
    for (int i = 0; i < ragdoll->count; i++)
        ragdoll->limbs[i].effort = (sn_twist){0};
}

void sn_apply_assist(const sn_stagger *stagger, const sn_ragdoll *ragdoll, const sn_environment *env)
{
    const sn_assist *assist = &stagger->assist;
    if (sn_vec3_equal(assist->force, SN_VEC3_ZERO) && sn_vec3_equal(assist->torque, SN_VEC3_ZERO))
        return;
    for (int i = 0; i < ragdoll->count; i++)
        sn_body_apply_force(env->world, ragdoll->limbs[i].body,
                            sn_vec3_scale(assist->force, ragdoll->limbs[i].mass / stagger->anatomy.mass),
                            NULL, NULL);
    sn_body_apply_torque(env->world, ragdoll->limbs[0].body, assist->torque, NULL);
}

sn_vec3 sn_place_to_resume(const sn_stagger *stagger, const sn_ragdoll *ragdoll, const sn_environment *env,
                           const sn_figure *figure, const sn_pose *pose)
{
    const sn_anatomy *anatomy = &stagger->anatomy;
    bool by_feet = anatomy->has_legs && stagger->gait.is_settled;
    sn_vec3 place = figure->transform.position, shift = SN_VEC3_ZERO;
    for (int side = 0; side < 2; side++) {
        int limb = by_feet ? anatomy->legs[side].end : 0;
        sn_transform joint =
            sn_placed_joint(figure->transform, figure->scale, pose, ragdoll->rig->limbs[limb].joint);
        sn_vec3 posed = sn_transform_point(joint, sn_limb_center(ragdoll, figure, limb).position);
        sn_vec3 real = sn_body_transform(env->world, ragdoll->limbs[limb].body).position;
        shift = sn_vec3_add_scaled(shift, sn_vec3_sub(real, posed), 0.5f);
    }
    place = sn_vec3_add(place, shift);
    if (fabsf(place.y - stagger->pendulum.floor) < 0.25f * anatomy->leg_length)
        place.y = stagger->pendulum.floor;
    return sn_inside_world(place);
}
