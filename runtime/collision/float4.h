// Four floats at a time, through the compiler's portable vectors. Only exact operations are used, so the
// results are the same on every processor.
#pragma once

#include "core/assert.h"

#include <stdint.h>

// Where there is an SSE2 instruction, a build with assertions also runs what other processors do in its
// place, and compares. The tests build the engine again with SN_PORTABLE_LANES, to run on that alone.
#if defined(__SSE2__) && !defined(SN_PORTABLE_LANES)
#define SN_LANES_SSE2
#include <xmmintrin.h>
#endif

typedef float sn_lanes __attribute__((vector_size(16), aligned(4), may_alias));
typedef int32_t sn_lane_mask __attribute__((vector_size(16), aligned(4), may_alias));

static inline sn_lanes sn_lanes_splat(float value)
{
    return (sn_lanes){value, value, value, value};
}

static inline sn_lane_mask sn_lane_mask_select(sn_lane_mask mask, sn_lane_mask yes, sn_lane_mask no)
{
    return (yes & mask) | (no & ~mask);
}

#if defined(SN_LANES_SSE2)
static inline sn_lanes sn_lanes_checked(sn_lanes native, sn_lanes portable)
{
    SN_ASSERT(_mm_movemask_ps((__m128)((sn_lane_mask)native == (sn_lane_mask)portable)) == 15);
    return native;
}
#define SN_LANES_EITHER(native, portable) sn_lanes_checked(native, portable)
#else
#define SN_LANES_EITHER(native, portable) (portable)
#endif

static inline sn_lanes sn_lanes_min(sn_lanes a, sn_lanes b)
{
    return SN_LANES_EITHER(_mm_min_ps(a, b),
                           (sn_lanes)sn_lane_mask_select(a < b, (sn_lane_mask)a, (sn_lane_mask)b));
}

static inline sn_lanes sn_lanes_max(sn_lanes a, sn_lanes b)
{
    return SN_LANES_EITHER(_mm_max_ps(a, b),
                           (sn_lanes)sn_lane_mask_select(a > b, (sn_lane_mask)a, (sn_lane_mask)b));
}

static inline sn_lanes sn_lanes_sqrt(sn_lanes a)
{
    return SN_LANES_EITHER(_mm_sqrt_ps(a), ((sn_lanes){__builtin_sqrtf(a[0]), __builtin_sqrtf(a[1]),
                                                       __builtin_sqrtf(a[2]), __builtin_sqrtf(a[3])}));
}

static inline sn_lanes sn_lanes_select(sn_lane_mask mask, sn_lanes yes, sn_lanes no)
{
    return (sn_lanes)sn_lane_mask_select(mask, (sn_lane_mask)yes, (sn_lane_mask)no);
}

static inline sn_lanes sn_lanes_abs(sn_lanes a)
{
    return (sn_lanes)((sn_lane_mask)a & INT32_MAX);
}

// The first must not be negative.
static inline sn_lanes sn_lanes_copysign(sn_lanes size, sn_lanes sign)
{
    return (sn_lanes)((sn_lane_mask)size | ((sn_lane_mask)sign & INT32_MIN));
}

// The lanes of both in turn: a[0], b[0], a[1] and so on.
static inline void sn_lanes_interleave(sn_lanes a, sn_lanes b, sn_lanes both[2])
{
#if defined(SN_LANES_SSE2)
    both[0] = _mm_unpacklo_ps(a, b);
    both[1] = _mm_unpackhi_ps(a, b);
#else
    sn_lane_mask x = (sn_lane_mask)a, y = (sn_lane_mask)b;
    both[0] = (sn_lanes)(sn_lane_mask){x[0], y[0], x[1], y[1]};
    both[1] = (sn_lanes)(sn_lane_mask){x[2], y[2], x[3], y[3]};
#endif
}

// Clamps to [0, 1].
static inline sn_lanes sn_lanes_saturate(sn_lanes a)
{
    return sn_lanes_min(sn_lanes_max(a, sn_lanes_splat(0)), sn_lanes_splat(1));
}

// The largest of the four, in every lane.
static inline sn_lanes sn_lanes_largest(sn_lanes a)
{
    a = sn_lanes_max(a, (sn_lanes){a[2], a[3], a[0], a[1]});
    return sn_lanes_max(a, (sn_lanes){a[1], a[0], a[3], a[2]});
}

// Bit i is the sign bit of lane i. The lane's other bits do not count.
static inline unsigned sn_lane_bits(sn_lane_mask mask)
{
    sn_lane_mask bits = (mask >> 31) & (sn_lane_mask){1, 2, 4, 8};
    unsigned portable = (unsigned)(bits[0] | bits[1] | bits[2] | bits[3]);
#if defined(SN_LANES_SSE2)
    unsigned native = (unsigned)_mm_movemask_ps((__m128)mask);
    SN_ASSERT(native == portable);
    return native;
#else
    return portable;
#endif
}

// Removes the lowest set bit and returns its position.
static inline int sn_pop_bit(uint64_t *bits)
{
    int bit = __builtin_ctzll(*bits);
    *bits &= *bits - 1;
    return bit;
}

// The running maximum of a sequence that arrives four values at a time.
typedef struct sn_lane_search {
    sn_lanes best;
    sn_lane_mask best_index, index;
} sn_lane_search;

static inline sn_lane_search sn_lane_search_begin(void)
{
    return (sn_lane_search){sn_lanes_splat(-3e38f), {0, 0, 0, 0}, {0, 1, 2, 3}};
}

static inline void sn_lane_search_add(sn_lane_search *search, sn_lanes values)
{
    search->best_index = sn_lane_mask_select(values > search->best, search->index, search->best_index);
    search->best = sn_lanes_max(values, search->best);
    search->index += 4;
}

// Returns the position of the largest value.
static inline int sn_lane_search_end(const sn_lane_search *search, float *value)
{
    sn_lanes best = search->best, top = sn_lanes_largest(best);
    *value = top[0];
    return search->best_index[__builtin_ctz(sn_lane_bits(best == top) | 8)];
}
