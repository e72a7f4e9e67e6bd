// Two frictions combine as their geometric mean, by which soles and skin would get a grip even on ice. So a
// limb that is on ice takes the ice's own friction.
#pragma once

#include "character/common/environment.h"
#include "character/ragdoll/state.h"

// Before the step. `ground` is the friction of what is under the body, which a limb that touches nothing is
// about to meet. Without `slides`, every limb gets its own friction back.
void sn_suit_limbs_to_ice(sn_ragdoll *ragdoll, const sn_environment *env, bool slides, float ground);
