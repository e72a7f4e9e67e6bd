// A character's morph weights. It has them only if its model has morphs.
#pragma once

#include "character/records.h"

// Gives it weights for its model. `old` is the model that it had, or NULL: held weights carry over by name.
void sn_bind_morphs(sn_cast *cast, sn_character *character, const sn_model *old);

// Once a tick, after the animator has advanced.
void sn_animate_morphs(sn_character *character);

uint64_t sn_hash_morphs(const sn_character *character, uint64_t seed);
