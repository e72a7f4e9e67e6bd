// The legs in a jump or a drop. They go with the body, and reach for where it must land to stay up.
#pragma once

#include "character/balance/stepping.h"

// False, with nothing done, unless it is airborne.
bool sn_plan_flight(sn_gait *gait, const sn_senses *senses, const sn_pendulum *pendulum);
