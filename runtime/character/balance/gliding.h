// Standing on ice with a hold on something. A step would only take a foot away, so both slide instead.
#pragma once

#include "character/balance/stepping.h"

// In place of sn_plan_steps: chooses the centre of pressure and where the feet slide. False if it does not
// glide now.
bool sn_plan_glide(sn_gait *gait, const sn_senses *senses, const sn_pendulum *pendulum);
