// A leg's aims come from where the pelvis is and is about to be, and not from where it should be. So a
// planted leg's springs are slack, and the ground gets only the force that was planned for it.
#include "character/balance/legs.h"
#include "character/balance/crossing.h"
#include "character/balance/swing_effort.h"
#include "character/common/upright.h"

// Of the hip, knee and ankle.
static const sn_tension PLANTED[] = {{16, 0.8f, 0.6f}, {22, 0.7f, 0.6f}, {25, 0.8f, 0.3f}};
static const sn_tension SWINGING[] = {{45, 0.9f, 0.8f}, {50, 0.9f, 0.5f}, {44, 0.9f, 0.1f}};
static const float ANKLE_RANGE = 0.9f;              // radians
static const float LOAD_TRUST = 1.5f;               // how much more than its last load a foot may count on
static const float UNLOCKED = 0.35f, UNLOCKING = 3; // radians of a knee, and rad/s
// How far a leg counts on the pelvis turning as the whole trunk does, which damps the one against the other.
static const float STEADYING = 0.5f, SWING_STEADYING = 0.2f;
static const float SLIP_RATE = 2;               // 1/s, for a person
static const float GROPING = 1, POINTED = 0.4f; // m/s, for a person, and radians
static const float FASTEST = 25;                // rad/s
// A drive's target is constant through the substeps, so it is that of this far into the tick.
static const float AIM_TIME = 0.4f;

static void solve_leg(const sn_senses *senses, int side, sn_transform pelvis, sn_vec3 ankle, sn_quat sole,
                      float least_bend, float swivel, sn_quat aims[3])
{
    const sn_chain *leg = &senses->anatomy->legs[side];
    const sn_limb *foot = &senses->ragdoll->limbs[leg->end];
    sn_reach reach = sn_reach_for(senses->ragdoll, leg, pelvis, ankle, least_bend,
                                  sn_knee_swivel(senses, side, ankle) + swivel);
    sn_quat body = sn_quat_mul(sole, sn_quat_inverse(senses->anatomy->soles[side].frame.rotation));
    aims[0] = reach.upper;
    aims[1] = reach.lower;
    aims[2] = sn_quat_relative(sn_quat_mul(reach.lower_rotation, foot->parent_frame.rotation),
                               sn_quat_mul(body, foot->frame.rotation));
    aims[2] =
        sn_quat_from_rotation_vector(sn_vec3_clamp_length(sn_quat_to_rotation_vector(aims[2]), ANKLE_RANGE));
}

static void set_aims(sn_motor *motors, const sn_senses *senses, int side, const sn_quat now[3],
                     const sn_quat next[3], const sn_tension tensions[3])
{
    const sn_chain *leg = &senses->anatomy->legs[side];
    const int limbs[] = {leg->upper, leg->lower, leg->end};
    for (int part = 0; part < 3; part++) {
        sn_motor *motor = &motors[limbs[part]];
        motor->aim = sn_quat_nlerp(now[part], next[part], AIM_TIME);
        motor->velocity =
            sn_vec3_clamp_length(sn_vec3_scale(sn_tick_turn(now[part], next[part]), 1 / senses->env->dt),
                                 FASTEST / senses->anatomy->tempo);
        motor->tension = tensions[part];
        motor->may_strain = true;
    }
}

static sn_transform next_pelvis(const sn_senses *senses, const sn_support *support, float steadying)
{
    float dt = senses->env->dt;
    sn_vec3 velocity = sn_vec3_add_scaled(senses->pelvis.linear, support->acceleration.linear, 0.6f * dt);
    sn_vec3 spin = sn_vec3_add_scaled(sn_vec3_lerp(senses->pelvis.angular, senses->trunk_spin, steadying),
                                      support->acceleration.angular, 0.6f * dt);
    return (sn_transform){
        sn_vec3_add_scaled(senses->limbs[0].position, velocity, dt),
        sn_quat_mul(sn_quat_from_rotation_vector(sn_vec3_scale(spin, dt)), senses->limbs[0].rotation)};
}

// The ankle's place and the sole's rotation, with the toes where they are.
static sn_transform planted_foot(const sn_senses *senses, int side, float heel_lift)
{
    const sn_foot_sense *foot = &senses->feet[side];
    const sn_sole *sole = &senses->anatomy->soles[side];
    if (foot->heel_lift <= 0 && heel_lift <= 0)
        return (sn_transform){foot->ankle, foot->flat};
    sn_quat rotation = sn_quat_mul(foot->flat, sn_quat_axis_angle(SN_VEC3_X, heel_lift));
    sn_vec3 ankle = sn_vec3_sub(sole->ankle, sn_v3(0, 0, sole->half_length));
    sn_vec3 toes = sn_vec3_sub(foot->flat_ankle, sn_quat_rotate(foot->flat, ankle));
    return (sn_transform){sn_vec3_add(toes, sn_quat_rotate(rotation, ankle)), rotation};
}

static void follow_path(sn_motor *motors, const sn_senses *senses, const sn_stride *stride,
                        const sn_support *support, int side)
{
    const sn_chain *leg = &senses->anatomy->legs[side];
    const sn_foot_sense *foot = &senses->feet[side];
    float dt = senses->env->dt;
    sn_transform pelvis = next_pelvis(senses, support, stride->is_swinging ? SWING_STEADYING : STEADYING);
    sn_transform from = {sn_vec3_add_scaled(stride->ankle, stride->velocity, -dt), stride->rotation};
    sn_transform to = {stride->ankle, stride->rotation};
    if (!stride->is_swinging) {
        sn_vec3 carried = sn_vec3_scale(foot->ground.velocity, dt);
        if (stride->is_gliding)
            carried = sn_raised(sn_vec3_scale(sn_flat(senses->velocity), dt), carried.y);
        sn_vec3 hip = sn_transform_point(pelvis, senses->ragdoll->limbs[leg->upper].parent_frame.position);
        from = planted_foot(senses, side, foot->heel_lift);
        to = planted_foot(senses, side, sn_heel_lift(senses, side, sn_vec3_sub(hip, carried)));
        to.position = sn_vec3_add(to.position, carried);
        if (stride->is_gliding) {
            from.position = sn_vec3_add(from.position, stride->slide);
            to.position = sn_vec3_add(to.position, stride->slide);
        }
        if (!foot->ground.is_touching) { // it reaches for the ground, toes first
            to.position.y -= GROPING * senses->anatomy->tempo * dt;
            if (foot->heel_lift <= 0)
                from.rotation = to.rotation = sn_quat_mul(foot->flat, sn_quat_axis_angle(SN_VEC3_X, POINTED));
        }
    }
    // A straight knee is a strut, whose force no muscle can choose. So a leg keeps a little bend.
    float span = sn_minf(sn_vec3_distance(foot->hip, foot->ankle) / leg->length, 1);
    float least_bend = sn_minf(2 * sn_acosf(span), UNLOCKED);
    float unlocking = UNLOCKING * dt / senses->anatomy->tempo;
    sn_quat now[3], next[3];
    solve_leg(senses, side, senses->limbs[0], from.position, from.rotation, least_bend, stride->knee_out,
              now);
    solve_leg(senses, side, pelvis, to.position, to.rotation, sn_minf(least_bend + unlocking, UNLOCKED),
              stride->knee_out, next);

    set_aims(motors, senses, side, now, next, stride->is_swinging ? SWINGING : PLANTED);
}

static void swing(sn_motor *motors, const sn_senses *senses, const sn_stride *stride, int side)
{
    const sn_chain *leg = &senses->anatomy->legs[side];
    const int limbs[] = {leg->upper, leg->lower, leg->end};
    sn_swing_effort effort = sn_effort_to_swing(stride, senses, side);
    for (int part = 0; part < 3; part++) {
        motors[limbs[part]].force = sn_vec3_sub(motors[limbs[part]].force, effort.forces[part]);
        motors[limbs[part]].torque = sn_vec3_negate(effort.torques[part]);
    }
}

static void press(sn_motor *motors, const sn_senses *senses, const sn_stride *stride,
                  const sn_support *support, int side)
{
    const sn_chain *leg = &senses->anatomy->legs[side];
    const sn_foot_sense *foot = &senses->feet[side];
    // The leg can always push along itself. But until the ground bears that, any other push would only slide
    // the foot or flip it.
    sn_vec3 force = support->forces[side], along = sn_vec3_normalize(sn_vec3_sub(foot->hip, foot->ankle));
    float loaded = sn_clampf(LOAD_TRUST * stride->trusted_load / sn_maxf(force.y, 1e-6f), 0.2f, 1);
    sn_vec3 point =
        sn_vec3_lerp(foot->ankle, support->points[side], sn_maxf(loaded, sn_minf(foot->heel_lift / 0.1f, 1)));
    force = sn_vec3_add_scaled(force, sn_vec3_reject(force, along), loaded - 1);
    // It eases off whatever push is making the foot slip.
    force = sn_vec3_add_scaled(
        force, foot->slip,
        foot->ground.friction < SN_ICE ? 0 : SLIP_RATE * senses->anatomy->mass / senses->anatomy->tempo);
    if (!foot->ground.is_touching) // it would kick
        force = sn_vec3_scale(force, 0.5f);
    sn_motor *motor = &motors[leg->end];
    motor->force = sn_vec3_add(motor->force, force);
    motor->torque = sn_vec3_cross(sn_vec3_sub(point, senses->limbs[leg->end].position), force);
}

void sn_aim_leg(sn_motor *motors, const sn_senses *senses, const sn_gait *gait, const sn_support *support,
                int side)
{
    const sn_stride *stride = &gait->legs[side];
    follow_path(motors, senses, stride, support, side);
    if (stride->is_swinging)
        swing(motors, senses, stride, side);
    else
        press(motors, senses, stride, support, side);
}
