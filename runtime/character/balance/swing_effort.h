// The inverse dynamics of a swinging leg.
#pragma once

#include "character/balance/stepping.h"

// What the thigh, shin and foot need, each about its centre, to keep the foot on its path.
typedef struct sn_swing_effort {
    sn_vec3 forces[3], torques[3];
} sn_swing_effort;

// None for a planted leg.
sn_swing_effort sn_effort_to_swing(const sn_stride *stride, const sn_senses *senses, int side);
