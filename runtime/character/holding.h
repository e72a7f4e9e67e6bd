// Keeps what its hands hold out of a body that is animated. The capsule cannot: much is held within it.
#pragma once

#include "character/records.h"

// Makes its hitboxes solid to a loose body that it holds, or no longer so.
void sn_guard_against(const sn_cast *cast, const sn_character *character, sn_body_id body, bool guards);

// On any thread, before its limbs are aimed: poses its arms to carry what is in both hands at the waist,
// unless its clips have them higher. At arm's length that would hang where the thighs swing.
void sn_hoist_load(const sn_cast *cast, sn_character *character);
