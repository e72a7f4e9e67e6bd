// Sums up a staggering body, and what pulls on it, as an inverted pendulum.
#pragma once

#include "character/balance/stagger.h"

void sn_model_pendulum(sn_stagger *stagger, const sn_balance_def *def, const sn_senses *senses,
                       sn_vec3 wanted_velocity);

// How far the capture point is from where it would be if all were well.
sn_vec3 sn_throw_of(const sn_pendulum *pendulum);
