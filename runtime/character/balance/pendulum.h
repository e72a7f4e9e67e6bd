// The body as an inverted pendulum of constant height h, whose base is the centre of pressure p.
//
// Let v be the velocity that the centre of mass x would have if the trunk stopped turning and gave it its
// angular momentum (Gong and Grizzle, 2021). The capture point c = x + v / w, with w = sqrt(g / h), then
// obeys dc/dt = w (c - p): it runs away from the centre of pressure, and the centre of mass follows it (Pratt
// et al., 2006). So to balance is to put p beyond c, by the ankles, by the assist or by a step.
#pragma once

#include <sinew/core/math.h>

typedef struct sn_pendulum {
    float floor;  // the Y of its base
    float height; // h
    float rate;   // w, in 1/s
    // Points and velocities are horizontal, and velocities are relative to the ground.
    sn_vec3 center, velocity, capture;
    sn_vec3 wanted_velocity;
    sn_vec3 ground_velocity;
    sn_vec3 chaser,
        chaser_velocity; // the nearest point of something close behind; that is zero if there is none
    float most_force, most_torque; // of the assist
    float assist_reach;            // metres by which the two together can move p, with its weight on its feet
} sn_pendulum;

// A horizontal torque is written as the direction in which it tips the top of the body, times its size.

static inline sn_vec3 sn_tipping_of(sn_vec3 torque)
{
    return sn_v3(-torque.z, 0, torque.x);
}

static inline sn_vec3 sn_torque_of(sn_vec3 tipping)
{
    return sn_v3(tipping.z, 0, -tipping.x);
}
