// The narrow phase's first look at a batch of pairs. Most of those that are due are still apart along the
// axis that parted them last time, and that can be checked for several pairs at once, without a branch.
#pragma once

#include "core/simd.h"
#include "physics/world.h"

enum { SN_SCREEN_BATCH = 64 }; // the bits of a mask

// Each array is by place in the batch.
typedef struct sn_screening {
    float margin[SN_SCREEN_BATCH]; // as sn_shape_pair's
    float travel[SN_SCREEN_BATCH]; // the most that one surface will move against the other
    float gap[SN_SCREEN_BATCH];    // the bodies are at least this far apart
    float needed[SN_SCREEN_BATCH]; // with a gap over this, they have no contact
} sn_screening;

// `places` are those of at most a batch of pairs.
SN_WIDE_DECLARE(void, sn_screen_pairs,
                (const sn_step *step, const uint32_t *places, int count, sn_screening *found));
