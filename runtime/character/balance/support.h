// The forces that hold the body up and right it: what the ground is to give each foot, and the assist.
#pragma once

#include "character/balance/stepping.h"

typedef struct sn_assist {
    sn_vec3 force;  // N, horizontal, at the centre of mass
    sn_vec3 torque; // N m
} sn_assist;

typedef struct sn_support {
    sn_vec3 forces[2], points[2]; // of the ground on each foot
    sn_assist assist;
    sn_twist acceleration; // that these give the pelvis
} sn_support;

// The point under the planted soles, or between them, that is nearest to a horizontal point.
sn_vec3 sn_nearest_support(const sn_gait *gait, const sn_senses *senses, sn_vec3 point);

// The upward acceleration that takes the pelvis towards its height in the clips, less a bend of the knees
// that grows with `alarm`. It sinks in time for both feet to reach the ground when a step lands.
float sn_plan_lift(const sn_gait *gait, const sn_senses *senses, const sn_pendulum *pendulum, float alarm);

// How it holds itself.
typedef struct sn_carriage {
    float load; // N: the weight of what it carries
    float lift; // m/s^2 upwards
    float
        haste; // how much quicker than usual it rights its trunk, if its feet are down only part of the time
    sn_vec3 lean; // of the trunk from the clips, as a rotation vector
} sn_carriage;

sn_support sn_plan_support(const sn_gait *gait, const sn_senses *senses, const sn_pendulum *pendulum,
                           const sn_carriage *carriage);

// For a body that cannot step: the assist alone pulls it upright, over its feet.
sn_assist sn_plan_sway(const sn_senses *senses, const sn_pendulum *pendulum);
