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

static inline int32_t sn_find_root(int32_t *parents, int32_t member)
{
    for (; parents[member] != member; member = parents[member])
        parents[member] = parents[parents[member]];
    return member;
}

// False if they were in one set already.
static inline bool sn_join_sets(int32_t *parents, int32_t a, int32_t b)
{
    a = sn_find_root(parents, a);
    b = sn_find_root(parents, b);
    parents[sn_maxi(a, b)] = sn_mini(a, b);
    return a != b;
}

// Makes each member's parent its root. A parent comes before its children, so one pass does it.
static inline void sn_flatten_sets(int32_t *parents, int count)
{
    for (int i = 0; i < count; i++)
        parents[i] = parents[parents[i]];
}
