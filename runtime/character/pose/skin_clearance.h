// Keeps hands and knees that are low, as a cartoon's are, out of the ground that the feet are planted on.
#pragma once

#include "character/pose/foot_target.h"

// Returns false for an arm that has no hand or no skin.
bool sn_measure_arm(const sn_model *model, int side, sn_hand *hand);

// The pose's model space must be up to date, and is left so.
void sn_clear_hand(const sn_planting *work, sn_hand *hand, float weight);

// How far a humanoid's knees will be under the ground in `lead` seconds, for a person. Negative if they are
// above it, and infinitely so if they are high.
float sn_knee_depth(const sn_planting *work, float lead);
