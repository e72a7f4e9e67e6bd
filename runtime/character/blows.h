// What a blow does to a ragdoll's limbs.
#pragma once

#include "character/limbs.h"

// False, with nothing done, if the blow falls on a part that is not free.
bool sn_strike_limbs(sn_cast *cast, const sn_character *character, const sn_blow *blow);

// For a new ragdoll whose capsule has just been knocked.
void sn_turn_with_knock(sn_cast *cast, const sn_character *character);

// N s. Whatever has changed the limbs' velocities since the last step was a blow, whichever call dealt it.
float sn_impulse_since_step(const sn_cast *cast, const sn_limbs *limbs);
