// What a game may change in a rig.
#pragma once

#include "character/rig/rig.h"

bool sn_check_limb_overrides(const sn_character_def *def, sn_error *error);

void sn_override_capsule(sn_rig_limb *limb, const sn_limb_override *override);
