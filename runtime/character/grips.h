// Grips, as the rest of a character sees them. Its `grips` lists those that it has and those that are on it.
#pragma once

#include "character/records.h"

// At the start of a tick: drops grips whose targets are gone, and joins the others to its present limbs.
void sn_keep_grips(sn_cast *cast, sn_character *character);

// The arm, leg, neck or tail that a joint is part of, as bits. The trunk is none.
uint64_t sn_branch_of(const sn_rig *rig, int joint);

// The limbs that its grips need physics to have, as bits.
uint64_t sn_gripping_limbs(const sn_character *character);

// From its joint to the point of the grip that is farthest from closing, times the share of its strength with
// which it draws that in. Zero if all are closed.
sn_vec3 sn_reach_left(const sn_cast *cast, const sn_character *character);

// After the step: destroys and reports those that broke.
void sn_report_grips(sn_cast *cast, sn_character *character);

// Follows joints by name from the `old` model into the present one, and drops what has lost its joint.
void sn_rebind_grips(sn_cast *cast, sn_character *character, const sn_model *old);

void sn_destroy_grips(sn_cast *cast, sn_character *character);
