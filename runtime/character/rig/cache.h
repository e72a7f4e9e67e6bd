// Characters of one model share a rig, unless they override some of it.
#pragma once

#include "character/rig/rig.h"
#include "core/array.h"
#include <sinew/core/context.h>

typedef SN_ARRAY(sn_rig *) sn_rig_cache;

// Rigs count their users: release each one that is acquired.
sn_rig *sn_rig_acquire(sn_rig_cache *cache, const sn_context *context, const sn_model *model,
                       const sn_limb_override *overrides, int override_count);
void sn_rig_release(sn_rig_cache *cache, sn_heap *heap, sn_rig *rig);
