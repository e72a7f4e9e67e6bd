// A motor only answers an error, so alone it trails behind a quick move. Each limb is therefore also given
// the change of velocity that the animation is about to make, as muscles that know the move would give it.
#pragma once

#include "character/limbs.h"

// On any thread. `posed` has every limb's body in the animated pose, and `share` is from 0 to 1.
void sn_plan_efforts(const sn_cast *cast, const sn_character *character, const sn_transform *posed,
                     float share);

void sn_make_effort(sn_cast *cast, const sn_limb *limb);
