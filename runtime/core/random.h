// A small seeded generator (SplitMix64). Any state is a good seed: `sn_random random = {7};`
#pragma once

#include <sinew/core/math.h>

#include "core/hash.h"

typedef struct sn_random {
    uint64_t state;
} sn_random;

static inline uint64_t sn_random_bits(sn_random *random)
{
    return sn_hash_mix(random->state += 0x9e3779b97f4a7c15u);
}

// From 0 up to, but not including, count.
static inline int sn_random_index(sn_random *random, int count)
{
    return (int)(sn_random_bits(random) % (uint64_t)count);
}

static inline float sn_random_range(sn_random *random, float low, float high)
{
    return sn_lerpf(low, high, (float)(sn_random_bits(random) >> 40) * 0x1p-24f);
}

// Each coordinate within the extent of zero. Compilers evaluate arguments in different orders, so never
// draw twice in one expression.
static inline sn_vec3 sn_random_vec3(sn_random *random, float extent)
{
    sn_vec3 v;
    v.x = sn_random_range(random, -extent, extent);
    v.y = sn_random_range(random, -extent, extent);
    v.z = sn_random_range(random, -extent, extent);
    return v;
}

static inline sn_vec3 sn_random_direction(sn_random *random)
{
    float y = sn_random_range(random, -1, 1);
    float turn = sn_random_range(random, 0, 2 * SN_PI);
    float radius = sqrtf(1 - y * y);
    return sn_v3(radius * sn_cosf(turn), y, radius * sn_sinf(turn));
}

static inline sn_quat sn_random_rotation(sn_random *random)
{
    sn_vec3 axis = sn_random_direction(random);
    return sn_quat_axis_angle(axis, sn_random_range(random, 0, 2 * SN_PI));
}
