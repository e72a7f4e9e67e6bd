// With a vertical force F, a horizontal force f at the centre of pressure p, and an assist of force a and
// tipping torque t, the body tips about its centre of mass x with the torque F (x - p) - h f + t. The step
// planner has chosen p, so f is what is left to right the trunk with, as far as friction allows.
#include "character/balance/support.h"
#include "character/balance/swing_effort.h"
#include "character/common/upright.h"

static const float SOLE_MARGIN = 0.75f;    // of its size: a foot that is pressed on its very edge rolls over
static const float FRICTION_MARGIN = 0.6f; // of the ground's grip
// Natural frequencies in rad/s, for a person.
static const float HEIGHT_RATE = 10, TRUNK_RATE = 7, TURN_RATE = 6;
static const float DAMPING = 0.85f;
static const float MOST_RIGHTING = 0.35f;               // of its weight times its height
static const float LEAST_PUSH = 0.45f;                  // of its weight
static const float MOST_LIFTING = 14;                   // m/s^2
static const float LATE_LIFT = -0.3f;                   // of gravity, on a foot that is far behind
static const float HARD_SINK = 1.5f, MOST_BRAKING = 60; // m/s, for a person, and m/s^2: of a landing
// In leg lengths.
static const float KNEE_BEND = 0.02f, ALARMED_BEND = 0.06f, DEEPEST_CROUCH = 0.18f, MOST_RISE = 0.15f;
static const float DEEPEST_LANDING = 0.3f, TRAILING = 0.1f, FAR_BEHIND = 0.45f;

static sn_vec3 nearest_on_sole(const sn_senses *senses, int side, sn_vec3 point)
{
    const sn_foot_sense *foot = &senses->feet[side];
    sn_transform flat = {foot->sole.position, foot->flat};
    sn_vec3 offset = sn_flat(sn_vec3_sub(point, flat.position));
    sn_vec3 local =
        sn_quat_unrotate(flat.rotation, sn_raised(offset, sn_rise_along(foot->ground.normal, offset)));
    sn_vec3 middle = sn_aabb_center(foot->borne),
            most = sn_vec3_scale(sn_aabb_size(foot->borne), 0.5f * SOLE_MARGIN);
    local = sn_vec3_max(sn_vec3_min(local, sn_vec3_add(middle, most)), sn_vec3_sub(middle, most));
    local.z = sn_lerpf(local.z, foot->borne.max.z, sn_minf(foot->heel_lift / 0.1f, 1));
    return sn_transform_point(foot->sole, local);
}

typedef struct footprint {
    float shares[2]; // of the weight
    sn_vec3 points[2], center;
} footprint;

static footprint press_near(const sn_gait *gait, const sn_senses *senses, sn_vec3 point)
{
    sn_vec3 first = senses->feet[0].sole.position, span = sn_vec3_sub(senses->feet[1].sole.position, first);
    float share = gait->legs[0].is_swinging ? 1 : 0;
    if (!gait->legs[0].is_swinging && !gait->legs[1].is_swinging)
        share = sn_clampf(sn_vec3_dot(sn_vec3_sub(point, first), sn_flat(span)) /
                              sn_maxf(sn_vec3_length_squared(sn_flat(span)), 1e-9f),
                          0.04f, 0.96f);
    sn_vec3 rest = sn_vec3_sub(point, sn_vec3_add_scaled(first, span, share));
    footprint print = {{1 - share, share}};
    for (int side = 0; side < 2; side++)
        print.points[side] =
            nearest_on_sole(senses, side, sn_vec3_add(senses->feet[side].sole.position, rest));
    print.center = sn_vec3_lerp(print.points[0], print.points[1], share);
    return print;
}

sn_vec3 sn_nearest_support(const sn_gait *gait, const sn_senses *senses, sn_vec3 point)
{
    return sn_flat(press_near(gait, senses, point).center);
}

// How high a hip can be over an ankle that is this far to the side.
static float hip_height(float length, float distance)
{
    return sqrtf(sn_maxf(length * length - distance * distance, 0));
}

static sn_vec3 spring(sn_vec3 error, sn_vec3 velocity, float rate)
{
    return sn_vec3_add_scaled(sn_vec3_scale(error, -rate * rate), velocity, -2 * DAMPING * rate);
}

// How far the pelvis can rise after `time` seconds, with an ankle here. A foot that trails lifts its heel.
static float headroom(const sn_senses *senses, const sn_pendulum *pendulum, int side, sn_vec3 ankle,
                      float time, bool is_planted)
{
    sn_vec3 hip = sn_vec3_add_scaled(senses->feet[side].hip, pendulum->velocity, time);
    sn_vec3 offset = sn_flat(sn_vec3_sub(hip, ankle));
    float trail = sn_vec3_dot(offset, sn_quat_rotate(senses->heading, SN_VEC3_Z));
    float reach = (1 - KNEE_BEND) * senses->anatomy->legs[side].length +
                  sn_clampf(is_planted ? 0.25f * trail : 0, 0, senses->anatomy->soles[side].half_length);
    return ankle.y + hip_height(reach, sn_vec3_length(offset)) - hip.y;
}

float sn_plan_lift(const sn_gait *gait, const sn_senses *senses, const sn_pendulum *pendulum, float alarm)
{
    const sn_anatomy *anatomy = senses->anatomy;
    float standing = pendulum->floor + senses->animated_pelvis.position.y - senses->animated_floor -
                     sn_lerpf(KNEE_BEND, ALARMED_BEND, alarm) * anatomy->leg_length -
                     senses->limbs[0].position.y;
    float lowest = standing - DEEPEST_CROUCH * anatomy->leg_length;
    float climb = senses->velocity.y - pendulum->ground_velocity.y, rise = standing, most = MOST_LIFTING;
    for (int side = 0; side < 2; side++) {
        const sn_stride *stride = &gait->legs[side];
        if (!stride->is_swinging) {
            rise = sn_minf(rise, headroom(senses, pendulum, side, senses->feet[side].flat_ankle, 0, true));
            continue;
        }
        float left = sn_maxf(stride->duration - stride->time, 0);
        float room = sn_minf(headroom(senses, pendulum, side,
                                      sn_raised(stride->landing, anatomy->soles[side].ankle.y), left, false),
                             headroom(senses, pendulum, !side, senses->feet[!side].flat_ankle, left, true));
        lowest += sn_minf(stride->landing.y - pendulum->floor, 0);
        left = sn_maxf(left, 0.12f * anatomy->tempo);
        most = sn_minf(most, 2 * (sn_maxf(room, lowest) - climb * left) / (left * left));
        // A leg that trails would only throw the body on, unless there is a stair to get up.
        float trail = sn_vec3_dot(sn_vec3_sub(pendulum->center, senses->feet[!side].flat_ankle),
                                  sn_vec3_normalize(pendulum->velocity)) /
                      anatomy->leg_length;
        trail -= 2 * sn_maxf(stride->landing.y - pendulum->floor, 0) / anatomy->leg_length;
        most = sn_minf(most, sn_lerpf(MOST_LIFTING, LATE_LIFT * senses->gravity,
                                      sn_clampf((trail - TRAILING) / (FAR_BEHIND - TRAILING), 0, 1)));
    }
    rise = sn_minf(sn_maxf(rise, lowest), MOST_RISE * anatomy->leg_length);
    float lift =
        sn_minf(most, spring(sn_v3(0, -rise, 0), sn_v3(0, climb, 0), HEIGHT_RATE / anatomy->tempo).y);
    // A landing must be over before the knees run out of bend.
    float stroke = sn_maxf(DEEPEST_LANDING * anatomy->leg_length - standing, 0.05f * anatomy->leg_length);
    return climb < -HARD_SINK * anatomy->tempo
               ? sn_maxf(lift, sn_minf(climb * climb / (2 * stroke), MOST_BRAKING))
               : lift;
}

// The torque about the centre of mass that swinging the legs takes.
static sn_vec3 swing_torque(const sn_gait *gait, const sn_senses *senses)
{
    sn_vec3 torque = SN_VEC3_ZERO;
    for (int side = 0; side < 2; side++) {
        const sn_chain *leg = &senses->anatomy->legs[side];
        const int limbs[] = {leg->upper, leg->lower, leg->end};
        sn_swing_effort effort = sn_effort_to_swing(&gait->legs[side], senses, side);
        for (int part = 0; part < 3; part++) {
            sn_vec3 arm = sn_vec3_sub(senses->limbs[limbs[part]].position, senses->center);
            torque = sn_vec3_add(torque,
                                 sn_vec3_add(effort.torques[part], sn_vec3_cross(arm, effort.forces[part])));
        }
    }
    return torque;
}

static sn_vec3 within_friction(sn_vec3 force, const sn_underfoot *ground)
{
    float pressing = sn_maxf(sn_vec3_dot(force, ground->normal), 0);
    // The margin is a share of the grip that is left when it stands still, which takes some on a slope.
    float grip = sqrtf(SN_SOLE_FRICTION * ground->friction);
    float grade = sn_minf(sn_vec3_length(sn_flat(ground->normal)) / ground->normal.y, grip);
    float margin = sn_minf(FRICTION_MARGIN + grade, 0.9f); // a step down a slope needs nearly all of it
    float most = ground->friction < SN_ICE ? 0 : sn_lerpf(grade, grip, margin) * pressing;
    return sn_vec3_add_scaled(sn_vec3_clamp_length(sn_vec3_reject(force, ground->normal), most),
                              ground->normal, pressing);
}

// The assist that stands in for moving the centre of pressure by `shift`, and that turns the body by `turn`.
static sn_assist assist_for(const sn_pendulum *pendulum, sn_vec3 shift, float turn)
{
    if (pendulum->assist_reach <= 0)
        return (sn_assist){0};
    sn_vec3 share = sn_vec3_clamp_length(sn_vec3_scale(shift, -1 / pendulum->assist_reach), 1);
    sn_vec3 torque = sn_torque_of(sn_vec3_scale(share, pendulum->most_torque));
    torque.y = sn_clampf(turn, -0.4f * pendulum->most_torque, 0.4f * pendulum->most_torque);
    return (sn_assist){sn_vec3_scale(share, pendulum->most_force),
                       sn_vec3_clamp_length(torque, pendulum->most_torque)};
}

sn_support sn_plan_support(const sn_gait *gait, const sn_senses *senses, const sn_pendulum *pendulum,
                           const sn_carriage *carriage)
{
    const sn_anatomy *anatomy = senses->anatomy;
    sn_support support = {.acceleration.linear = senses->env->gravity};
    if (gait->legs[0].is_swinging && gait->legs[1].is_swinging)
        return support;

    float upwards = sn_maxf(senses->weight + carriage->load + anatomy->mass * carriage->lift,
                            LEAST_PUSH * senses->weight);

    sn_vec3 swinging = swing_torque(gait, senses);
    sn_vec3 righting = sn_vec3_scale(spring(sn_vec3_sub(senses->lean, carriage->lean), senses->trunk_spin,
                                            carriage->haste * TRUNK_RATE / anatomy->tempo),
                                     anatomy->trunk_inertia);
    float turning = 0.3f * anatomy->trunk_inertia *
                    spring(senses->lean, senses->trunk_spin, TURN_RATE / anatomy->tempo).y;
    righting = sn_vec3_clamp_length(sn_flat(righting), carriage->haste * carriage->haste * MOST_RIGHTING *
                                                           senses->weight * pendulum->height);

    footprint print = press_near(gait, senses, gait->pressure);
    support.assist =
        assist_for(pendulum, sn_flat(sn_vec3_sub(gait->pressure, print.center)), turning + swinging.y);
    sn_vec3 arm = sn_vec3_sub(senses->center, print.center);
    sn_vec3 tipping = sn_tipping_of(sn_vec3_sub(sn_vec3_add(righting, swinging), support.assist.torque));
    sn_vec3 force = sn_vec3_scale(sn_vec3_sub(sn_vec3_scale(sn_flat(arm), upwards), tipping),
                                  1 / sn_maxf(arm.y, 0.3f * anatomy->height));
    force.y = upwards;

    sn_vec3 total = sn_raised(support.assist.force, -carriage->load),
            torque = sn_vec3_sub(support.assist.torque, swinging);
    for (int side = 0; side < 2; side++) {
        const sn_underfoot *ground =
            senses->feet[side].ground.is_touching ? &senses->feet[side].ground : &senses->ground;
        support.points[side] = print.points[side];
        support.forces[side] = within_friction(sn_vec3_scale(force, print.shares[side]), ground);
        total = sn_vec3_add(total, support.forces[side]);
        torque = sn_vec3_add(
            torque, sn_vec3_cross(sn_vec3_sub(print.points[side], senses->center), support.forces[side]));
    }
    support.acceleration.linear = sn_vec3_add_scaled(senses->env->gravity, total, 1 / anatomy->mass);
    support.acceleration.angular =
        sn_vec3_scale(sn_raised(sn_flat(torque), turning / 0.3f), 1 / anatomy->trunk_inertia);
    return support;
}

sn_assist sn_plan_sway(const sn_senses *senses, const sn_pendulum *pendulum)
{
    const sn_anatomy *anatomy = senses->anatomy;
    sn_vec3 slip = sn_vec3_sub(pendulum->wanted_velocity, pendulum->velocity);
    sn_vec3 torque =
        sn_vec3_scale(spring(senses->lean, senses->pelvis.angular, TRUNK_RATE / anatomy->tempo),
                      anatomy->trunk_inertia + anatomy->mass * anatomy->height * anatomy->height);
    return (sn_assist){
        sn_vec3_clamp_length(sn_vec3_scale(slip, 2 * pendulum->rate * anatomy->mass), pendulum->most_force),
        sn_vec3_clamp_length(torque, pendulum->most_torque)};
}
