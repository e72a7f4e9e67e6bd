// How far the hips are lowered so that the legs reach their targets, and those that they are swinging to.
#pragma once

#include "character/pose/foot_target.h"

// Sets the feet's `hips`, once each foot has its target. `lag` is the controller's step lag.
void sn_lower_hips(const sn_planting *work, float lag);
