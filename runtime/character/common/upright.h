// Small maths for things that stand upright, with Y up.
#pragma once

#include <sinew/core/math.h>

static inline sn_vec3 sn_flat(sn_vec3 v)
{
    return sn_v3(v.x, 0, v.z);
}

static inline sn_vec3 sn_raised(sn_vec3 point, float height)
{
    return sn_v3(point.x, point.y + height, point.z);
}

// The part of `whole`, from none to all, that `velocity` contains.
static inline sn_vec3 sn_part_within(sn_vec3 whole, sn_vec3 velocity)
{
    float size = sn_vec3_dot(whole, whole);
    return size > 0 ? sn_vec3_scale(whole, sn_clampf(sn_vec3_dot(velocity, whole) / size, 0, 1)) : whole;
}

static inline sn_quat sn_yaw_rotation(float yaw)
{
    return sn_quat_axis_angle(SN_VEC3_Y, yaw);
}

// The yaw that turns +Z towards a direction.
static inline float sn_heading(sn_vec3 direction)
{
    return sn_atan2f(direction.x, direction.z);
}

// How far a plane rises over a horizontal move. Its normal must point upwards.
static inline float sn_rise_along(sn_vec3 normal, sn_vec3 move)
{
    return -(normal.x * move.x + normal.z * move.z) / normal.y;
}

// The rotation vector of a turn that takes one tick, with no trigonometry: within 0.3% up to a right angle.
static inline sn_vec3 sn_tick_turn(sn_quat from, sn_quat to)
{
    sn_quat turn = sn_quat_mul(to, sn_quat_inverse(from));
    return sn_vec3_scale(sn_quat_vector(turn), copysignf(6 / (2 + fabsf(turn.w)), turn.w));
}

// Exponential decay: an approximation of exp(-dt / seconds).
static inline float sn_decay(float dt, float seconds)
{
    float x = dt / seconds;
    return 1 / (1 + x + 0.5f * x * x);
}

static inline float sn_approach(float value, float target, float step)
{
    return value < target ? sn_minf(value + step, target) : sn_maxf(value - step, target);
}

static inline float sn_yaw_of(sn_quat rotation)
{
    return sn_heading(sn_quat_rotate(rotation, SN_VEC3_Z));
}
