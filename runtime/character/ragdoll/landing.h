// Makes a limp body land like flesh.
//
// The solver takes several substeps to pass a blow from light feet up to a heavy trunk, so legs that fold
// against their limits act as a spring, and would throw the body back up at as much as half of its speed. For
// a moment after a landing, whatever the whole body rebounds beyond its restitution is therefore taken away.
#pragma once

#include "character/ragdoll/state.h"

// After the step. `drift` is the velocity of the centre of mass relative to the ground.
void sn_watch_landing(sn_ragdoll *ragdoll, const sn_environment *env, const sn_figure *figure, sn_vec3 drift);

// Before the next step.
void sn_absorb_rebound(sn_ragdoll *ragdoll, const sn_environment *env);
