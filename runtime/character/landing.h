// Makes a limp body land like flesh.
//
// The solver takes several substeps to pass a blow from light feet up to a heavy trunk, so legs that fold
// against their limits act as a spring, and would throw the body back up at as much as half of its speed. For
// a moment after a landing, whatever the whole body rebounds beyond its restitution is therefore taken away.
#pragma once

#include "character/internal.h"

typedef struct sn_landing {
    float speed;     // m/s at which it came down
    float time_left; // for which a rebound is laid to that
    float parting;   // m/s of its centre of mass, away from the ground
} sn_landing;

// After the step. `drift` is the velocity of the centre of mass against the ground.
void sn_watch_landing(const sn_cast *cast, const sn_character *character, sn_vec3 drift, sn_landing *landing);

// Before the next.
void sn_absorb_rebound(sn_cast *cast, const sn_character *character, sn_landing *landing);
