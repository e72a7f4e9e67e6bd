// What happens to a character's spring bones when the character changes.
#pragma once

#include "character/records.h"

// Follows joints by name from the `old` model into the present one, and destroys what has lost its joint.
void sn_rebind_springs(sn_cast *cast, sn_character *character, const sn_model *old);

void sn_destroy_springs(sn_cast *cast, sn_character *character);

// After physics and IK, on any thread.
void sn_swing_springs(const sn_cast *cast, sn_character *character);
