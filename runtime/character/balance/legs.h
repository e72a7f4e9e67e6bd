// The motors of a leg, which holds its foot on a path in the world while it presses on the ground.
#pragma once

#include "character/balance/motors.h"
#include "character/balance/support.h"

void sn_aim_leg(sn_motor *motors, const sn_senses *senses, const sn_gait *gait, const sn_support *support,
                int side);
