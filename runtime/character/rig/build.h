// Builds the rig of a model.
#pragma once

#include "character/rig/rig.h"
#include <sinew/core/context.h>

// The overrides must have passed sn_check_limb_overrides. Free the result with sn_heap_free.
sn_rig *sn_rig_create(const sn_context *context, const sn_model *model, const sn_limb_override *overrides,
                      int override_count);
