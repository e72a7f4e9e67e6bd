// What happens to a character's spring bones when the character changes.
#pragma once

#include "character/records.h"

// Makes the springs that come with its model anew, except where it has the game's own.
void sn_configure_model_springs(sn_cast *cast, sn_character *character);

// The bytes that those may take.
size_t sn_model_springs_size(const sn_model *model);

// Follows joints by name from the `old` model into the present one, and destroys what has lost its joint.
void sn_rebind_springs(sn_cast *cast, sn_character *character, const sn_model *old);

void sn_destroy_springs(sn_cast *cast, sn_character *character);

// After physics and IK, on any thread.
void sn_swing_springs(const sn_cast *cast, sn_character *character);
