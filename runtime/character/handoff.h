// Handing a character from animation to physics and back, which involves its ragdoll, controller and feet.
#pragma once

#include "character/records.h"

// Creates or destroys its limbs: it has them exactly when it has hitboxes, is a ragdoll or is getting up.
void sn_configure_limbs(sn_cast *cast, sn_character *character);

// After a change to its definition, or a new capsule.
void sn_refresh_limbs(sn_cast *cast, sn_character *character);

// Releases its rig, and destroys the limbs and the recovery that were made from it.
void sn_drop_rig(sn_cast *cast, sn_character *character);

// `def` must be valid. It also changes a ragdoll that is already active.
void sn_start_ragdoll(sn_cast *cast, sn_character *character, const sn_ragdoll_def *def);

// Gives physics these limbs too, for its grips, and takes back those that it had for them before. The
// character must have limbs.
void sn_lend_limbs(sn_cast *cast, sn_character *character, uint64_t limbs);

// Blends to whatever the animator is playing. It stands where it lies if there is no room.
void sn_end_ragdoll(sn_cast *cast, sn_character *character, float fade, bool is_rising);

// Ends a whole ragdoll at once, with the figure at `place` and its pose where the limbs were.
void sn_hand_back(sn_cast *cast, sn_character *character, sn_vec3 place);

// False for a whole ragdoll that has no room to stand.
bool sn_can_get_up(const sn_cast *cast, const sn_character *character, bool is_rising);

// At the start of a tick: lets loose bodies meet the limbs of one that is getting up.
void sn_expose_limbs(sn_cast *cast, sn_character *character);

// Whether it is getting up, and the blows since the last tick, or one that is about to land, are more than it
// can stand.
bool sn_is_knocked_down(const sn_character *character);

// After its machine has chosen: starts or ends the ragdoll as a new state asks, and ends a finished recovery.
void sn_follow_state(sn_cast *cast, sn_character *character, const sn_animator_status *status);

// `controller` may be NULL.
sn_recovery_ground sn_ground_of(const sn_controller *controller);

// Once a tick, for an active ragdoll: see sn_release_buried_limbs.
void sn_untrap_limbs(sn_cast *cast, sn_character *character);

// After the step. True once when a body that was too weighed down to get up lies still without that weight.
bool sn_note_relief(const sn_cast *cast, sn_character *character);
