#include "character/balance/flight.h"
#include "character/balance/swing.h"
#include "character/common/upright.h"

// For a person.
static const float LEAP = 1;            // m/s up or down, which no step has
static const float READY_RATE = 22;     // rad/s at which the feet take their places
static const float LANDING_TIME = 0.3f; // seconds: of the swing that the second foot finishes
// In leg lengths.
static const float READY_SPAN = 0.93f, FARTHEST = 0.45f, STROKE = 0.4f;

// Where an ankle is to be, from its hip. A hard landing presses harder than its weight, so the foot need not
// be as far ahead as the capture point.
static sn_vec3 ready_offset(const sn_senses *senses, const sn_pendulum *pendulum, int side, float sinking)
{
    float length = senses->anatomy->leg_length, span = READY_SPAN * length;
    float pressing = senses->gravity + sinking * sinking / (2 * STROKE * length);
    sn_vec3 speed =
        sn_vec3_add_scaled(sn_vec3_scale(sn_vec3_sub(pendulum->capture, pendulum->center), pendulum->rate),
                           pendulum->wanted_velocity, -0.5f);
    sn_vec3 middle = sn_vec3_add_scaled(sn_flat(senses->center), speed, sqrtf(pendulum->height / pressing));
    sn_vec3 hips = sn_flat(sn_vec3_lerp(senses->feet[0].hip, senses->feet[1].hip, 0.5f));
    sn_vec3 aside = sn_quat_rotate(senses->heading, sn_v3((side == SN_LEFT ? 0.05f : -0.05f) * length, 0,
                                                          senses->anatomy->soles[side].ankle.z));
    sn_vec3 offset = sn_vec3_clamp_length(sn_vec3_add(sn_vec3_sub(middle, hips), aside), FARTHEST * length);
    return sn_raised(offset, -sqrtf(span * span - sn_vec3_length_squared(offset)));
}

bool sn_plan_flight(sn_gait *gait, const sn_senses *senses, const sn_pendulum *pendulum)
{
    float tempo = senses->anatomy->tempo, dt = senses->env->dt, rate = READY_RATE / tempo;
    float climb = senses->velocity.y - pendulum->ground_velocity.y;
    gait->is_airborne |= !senses->ground.is_touching && fabsf(climb) > LEAP * tempo;
    if (!gait->is_airborne)
        return false;
    float drop = sn_maxf(senses->center.y - pendulum->floor - senses->anatomy->height, 0);
    float sinking = sqrtf(climb * climb + 2 * senses->gravity * drop);
    for (int side = 0; side < 2; side++) {
        const sn_foot_sense *foot = &senses->feet[side];
        sn_stride *stride = &gait->legs[side];
        sn_begin_swing(stride, senses, side, LANDING_TIME * tempo);
        // It has landed as soon as it touches anything on its way down.
        stride->time = (climb > 0.2f * tempo ? 0.5f : 0.85f) * stride->duration;
        sn_vec3 error =
            sn_vec3_sub(sn_vec3_add(foot->hip, ready_offset(senses, pendulum, side, sinking)), foot->ankle);
        sn_vec3 velocity =
            sn_vec3_add_scaled(sn_vec3_add_scaled(senses->velocity, senses->env->gravity, dt),
                               sn_vec3_clamp_length(error, 0.5f * senses->anatomy->leg_length), 0.5f * rate);
        stride->velocity = velocity;
        stride->ankle = sn_vec3_add_scaled(foot->ankle, velocity, dt);
        stride->rotation = sn_quat_nlerp(foot->sole.rotation, senses->heading, sn_minf(rate * dt, 1));
        stride->landing = sn_raised(sn_flat(stride->ankle), pendulum->floor);
        stride->has_ground =
            senses->center.y - pendulum->floor < 1.49f * senses->anatomy->height || climb < 0;
    }
    return true;
}
