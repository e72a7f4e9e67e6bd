// SN_WIDTH floats at once, for files named `*.wide.c`, which the build compiles once for each SIMD path.
//
// The operators + - * / work on sn_wide, also with a float on either side. Every operation is exactly
// rounded, so a lane holds the same bits on every path. A kernel keeps that by never combining lanes with
// each other.
#pragma once

#include <math.h>
#include <stdbool.h>
#include <stdint.h>

#include "core/simd.h"

// Instrumenting a whole kernel in one piece takes minutes.
#if defined(SN_SANITIZED)
#define SN_WIDE_INLINE static inline
#else
#define SN_WIDE_INLINE static inline __attribute__((always_inline))
#endif

// Each path defines sn_wide, sn_mask and the primitives below. Memory need not be aligned.
//
//     splat, load, store, sqrt, min, max, abs, select(mask, if_set, if_clear)
//     less, less_equal, equal: give masks, for sn_mask_and, _or, _not and _bits (lane 0 is bit 0)
//     gather4(rows, offset, out[4]): out[k] holds rows[lane][offset + k] in each lane; scatter4 is the
//     reverse
//
// sn_wide_double is a register of doubles, with splat, min, max, and a load and store that convert floats.
#if defined(SN_WIDE_AVX2)
#include "core/wide/avx2.h"
#elif defined(SN_WIDE_SSE2)
#include "core/wide/sse2.h"
#elif defined(SN_WIDE_NEON)
#include "core/wide/neon.h"
#elif defined(SN_WIDE_WASM)
#include "core/wide/wasm.h"
#else
#include "core/wide/scalar.h"
#endif

#define SN_DOUBLE_WIDTH ((SN_WIDTH + 1) / 2)

SN_WIDE_INLINE sn_wide sn_wide_zero(void)
{
    return sn_wide_splat(0);
}
SN_WIDE_INLINE sn_mask sn_wide_greater(sn_wide a, sn_wide b)
{
    return sn_wide_less(b, a);
}
SN_WIDE_INLINE sn_wide sn_wide_clamp(sn_wide x, sn_wide low, sn_wide high)
{
    return sn_wide_min(sn_wide_max(x, low), high);
}

// Within 3e-7 radians; 0 where both arguments are 0.
SN_WIDE_INLINE sn_wide sn_wide_atan2(sn_wide y, sn_wide x)
{
    sn_wide ax = sn_wide_abs(x), ay = sn_wide_abs(y);
    sn_wide t = sn_wide_min(ax, ay) / sn_wide_max(sn_wide_max(ax, ay), sn_wide_splat(1e-30f));
    // Abramowitz and Stegun 4.4.49, for t in [0, 1].
    sn_wide s = t * t;
    sn_wide high = -0.0752896400f + s * (0.0429096138f + s * (-0.0161657367f + s * 0.0028662257f));
    sn_wide angle =
        t * (1.0f + s * (-0.3333314528f +
                         s * (0.1999355085f + s * (-0.1420889944f + s * (0.1065626393f + s * high)))));
    angle = sn_wide_select(sn_wide_less(ax, ay), 1.57079632679f - angle, angle);
    angle = sn_wide_select(sn_wide_less(x, sn_wide_zero()), 3.14159265359f - angle, angle);
    return sn_wide_select(sn_wide_less(y, sn_wide_zero()), -angle, angle);
}

typedef struct sn_wide_vec3 {
    sn_wide x, y, z;
} sn_wide_vec3;

typedef struct sn_wide_quat {
    sn_wide x, y, z, w;
} sn_wide_quat;

SN_WIDE_INLINE sn_wide_vec3 sn_wide_vec3_add(sn_wide_vec3 a, sn_wide_vec3 b)
{
    return (sn_wide_vec3){a.x + b.x, a.y + b.y, a.z + b.z};
}
SN_WIDE_INLINE sn_wide_vec3 sn_wide_vec3_sub(sn_wide_vec3 a, sn_wide_vec3 b)
{
    return (sn_wide_vec3){a.x - b.x, a.y - b.y, a.z - b.z};
}
SN_WIDE_INLINE sn_wide_vec3 sn_wide_vec3_mul(sn_wide_vec3 a, sn_wide_vec3 b)
{
    return (sn_wide_vec3){a.x * b.x, a.y * b.y, a.z * b.z};
}
SN_WIDE_INLINE sn_wide_vec3 sn_wide_vec3_scale(sn_wide_vec3 v, sn_wide s)
{
    return (sn_wide_vec3){v.x * s, v.y * s, v.z * s};
}
SN_WIDE_INLINE sn_wide sn_wide_vec3_dot(sn_wide_vec3 a, sn_wide_vec3 b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

// a + b * s
SN_WIDE_INLINE sn_wide_vec3 sn_wide_vec3_add_scaled(sn_wide_vec3 a, sn_wide_vec3 b, sn_wide s)
{
    return sn_wide_vec3_add(a, sn_wide_vec3_scale(b, s));
}
SN_WIDE_INLINE sn_wide_vec3 sn_wide_vec3_cross(sn_wide_vec3 a, sn_wide_vec3 b)
{
    return (sn_wide_vec3){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}
SN_WIDE_INLINE sn_wide_vec3 sn_wide_vec3_select(sn_mask mask, sn_wide_vec3 a, sn_wide_vec3 b)
{
    return (sn_wide_vec3){sn_wide_select(mask, a.x, b.x), sn_wide_select(mask, a.y, b.y),
                          sn_wide_select(mask, a.z, b.z)};
}

SN_WIDE_INLINE sn_wide sn_wide_quat_dot(sn_wide_quat a, sn_wide_quat b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w;
}
SN_WIDE_INLINE sn_wide_quat sn_wide_quat_inverse(sn_wide_quat q)
{
    return (sn_wide_quat){-q.x, -q.y, -q.z, q.w};
}
SN_WIDE_INLINE sn_wide_quat sn_wide_quat_scale(sn_wide_quat q, sn_wide s)
{
    return (sn_wide_quat){q.x * s, q.y * s, q.z * s, q.w * s};
}

// No lane may be zero.
SN_WIDE_INLINE sn_wide_quat sn_wide_quat_normalize(sn_wide_quat q)
{
    return sn_wide_quat_scale(q, 1.0f / sn_wide_sqrt(sn_wide_quat_dot(q, q)));
}

// Turns by b, then by a.
SN_WIDE_INLINE sn_wide_quat sn_wide_quat_mul(sn_wide_quat a, sn_wide_quat b)
{
    return (sn_wide_quat){
        a.w * b.x + a.x * b.w + (a.y * b.z - a.z * b.y), a.w * b.y + a.y * b.w + (a.z * b.x - a.x * b.z),
        a.w * b.z + a.z * b.w + (a.x * b.y - a.y * b.x), a.w * b.w - (a.x * b.x + a.y * b.y + a.z * b.z)};
}

SN_WIDE_INLINE sn_wide_vec3 sn_wide_quat_rotate(sn_wide_quat q, sn_wide_vec3 v)
{
    sn_wide_vec3 axis = {q.x, q.y, q.z};
    sn_wide_vec3 turn =
        sn_wide_vec3_cross(axis, sn_wide_vec3_add_scaled(sn_wide_vec3_cross(axis, v), v, q.w));
    return sn_wide_vec3_add(v, sn_wide_vec3_add(turn, turn));
}
