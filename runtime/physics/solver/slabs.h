// Cuts a step's bodies into slabs across one axis, so that no constraint reaches beyond the next slab.
//
// A slab has the constraints among its own bodies, and those between its bodies and the next slab's. So each
// body is touched by the constraints of its own slab and of the one before.
#pragma once

#include "physics/world.h"

typedef struct sn_slab {
    int32_t *members; // places in the step
    int member_count;
    sn_constraint_list lists[2];
} sn_slab;

typedef struct sn_slabs {
    sn_slab *items;
    int count;
    int most_members;
} sn_slabs;

// The slabs are as thin as the constraints allow, and each gets its part of both lists. There are none if one
// would have more than `most_members`. In scratch memory.
sn_slabs sn_cut_into_slabs(const sn_step *step, const sn_constraint_list lists[2], int most_members);
