// Fitting is local, so it cannot unwind an arm from a chair's leg or a foot from a railing, and such a limb
// would hold the whole body down. It is snagged, and passes through what is thin until it has caught up.
#pragma once

#include "character/ragdoll/posture.h"
#include "character/ragdoll/scenery.h"

typedef struct sn_snags {
    float times[SN_MAX_LIMBS]; // seconds for which the branch that starts at a limb has lagged
} sn_snags;

// Once a tick. Returns the snagged limbs, as bits: the whole of an arm, a leg or a neck.
uint64_t sn_find_snags(sn_snags *snags, const sn_rig *rig, const sn_posture *fitted,
                       const sn_posture *animated, const sn_scenery *scenery, float dt);
