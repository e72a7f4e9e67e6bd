// The frames and angular limits of the joints between limbs.
#pragma once

#include "character/rig/rig.h"
#include <sinew/core/context.h>

// Sets the frames and limits of every limb's joint, once the capsules are known.
void sn_limit_limbs(sn_rig *rig, sn_scratch *scratch);

void sn_override_limits(sn_rig *rig, int index, const sn_limb_override *override);
