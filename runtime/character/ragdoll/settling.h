// Bringing a fallen ragdoll to a stop.
//
// Capsules roll where flesh would flatten and stick, so left alone a body can creep for many seconds, and
// drag only makes that last longer. A limp body that is slow to fall is therefore tipped over; one that lies
// in one place is stiffened by degrees, and then braked until it sleeps.
#pragma once

#include "character/ragdoll/state.h"

void sn_restart_settling(sn_settling *settling);

// After the step, on any thread. It also sets the velocity of the figure of a whole ragdoll.
void sn_watch_settling(sn_ragdoll *ragdoll, const sn_environment *env, sn_figure *figure);

// Before the step: gives the bodies and joints the drag and friction that are due.
void sn_stiffen_limbs(sn_ragdoll *ragdoll, const sn_environment *env, const sn_figure *figure);

// N m, in a limb's joint.
float sn_limb_friction(const sn_ragdoll *ragdoll, int index);
