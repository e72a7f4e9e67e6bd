// Keeps a swinging leg out of the planted one. Points and vectors are horizontal.
#pragma once

#include "character/balance/senses.h"

// The nearest place for the middle of the sole at which neither the legs nor the feet overlap.
sn_vec3 sn_clear_of_other_leg(const sn_senses *senses, int side, sn_vec3 landing);

typedef struct sn_swerve {
    sn_vec3 offset, velocity;
} sn_swerve;

// An ankle is on the cubic that brings it to rest at `goal` in `time`. Returns what to add to that in this
// tick, so that it goes round the other leg.
sn_swerve sn_swerve_round_leg(const sn_senses *senses, int side, sn_vec3 ankle, sn_vec3 velocity,
                              sn_vec3 goal, float time);

// A leg that is crossed behind the other turns its knee out. Returns radians about the line from hip to
// ankle.
float sn_knee_swivel(const sn_senses *senses, int side, sn_vec3 ankle);
