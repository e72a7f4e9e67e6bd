// What a character needs to know about a model's build.
#pragma once

#include "model/legs.h"
#include <sinew/character/character.h>

// From sole to crown in the rest pose, in metres; never zero.
float sn_model_height(const sn_model *model);

// The turn from +Z to the way that a humanoid faces in the rest pose: a multiple of a quarter, and none for
// most.
sn_quat sn_facing_rotation(const sn_model *model);

// Writes at most SN_MAX_LEGS, and returns how many: a humanoid's two, or else the chains that reach the
// floor.
int sn_find_legs(const sn_model *model, sn_leg_def *legs);
