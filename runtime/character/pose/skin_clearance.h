// Keeps hands and knees that are low, as a cartoon's are, out of the ground that the feet are planted on.
#pragma once

#include "character/pose/foot_target.h"

// Returns false for an arm that has no hand or no skin.
bool sn_measure_arm(const sn_model *model, int side, sn_hand *hand);

// The pose's model space must be up to date, and is left so.
void sn_clear_hand(const sn_planting *work, sn_hand *hand, float weight);

// Sets how far the hips are raised in the next tick, from the pose as this one has left it.
void sn_clear_knees(const sn_planting *work);
