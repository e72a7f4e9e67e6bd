// Disjoint sets of indices, as an array of parents. The lowest member of a set is its root.
#pragma once

#include <sinew/core/math.h>

#include "core/scratch.h"

static inline int32_t *sn_new_sets(sn_scratch *scratch, int count)
{
    int32_t *parents = SN_SCRATCH_NEW(scratch, int32_t, count);
    for (int i = 0; i < count; i++)
        parents[i] = i;
    return parents;
}

// False if they were in one set already. This is Rem's algorithm, which climbs from both members at once.
static inline bool sn_join_sets(int32_t *parents, int32_t a, int32_t b)
{
    for (int32_t above_a = parents[a], above_b = parents[b]; above_a != above_b;) {
        if (above_a > above_b) {
            parents[a] = above_b;
            if (above_a == a)
                return true;
            a = above_a;
            above_a = parents[a];
        } else {
            parents[b] = above_a;
            if (above_b == b)
                return true;
            b = above_b;
            above_b = parents[b];
        }
    }
    return false;
}

// Makes each member's parent its root. A parent comes before its children, so one pass does it.
static inline void sn_flatten_sets(int32_t *parents, int count)
{
    for (int i = 0; i < count; i++)
        parents[i] = parents[parents[i]];
}
