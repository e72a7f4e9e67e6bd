// A load that hangs from both hands is balanced as a part of the body, so the forces between the two cancel.
#pragma once

#include "character/balance/senses.h"

// Adds the load to the senses, and to `laden`, a copy of the anatomy that then stands in for it. `share` is
// how much of the load was taken up in the last tick, from 0 to 1. Returns how much is now.
float sn_take_up_load(sn_senses *senses, sn_anatomy *laden, float share);
