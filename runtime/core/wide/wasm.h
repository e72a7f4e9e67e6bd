// Four lanes in WebAssembly. Include "core/wide.h", not this.
#pragma once

#include <wasm_simd128.h>

#define SN_WIDTH 4
#define SN_WIDE_NAME(name) name##_wasm

typedef float sn_wide __attribute__((vector_size(16)));
typedef v128_t sn_mask;

SN_WIDE_INLINE sn_wide sn_wide_splat(float x)
{
    return (sn_wide)wasm_f32x4_splat(x);
}
SN_WIDE_INLINE sn_wide sn_wide_load(const float *from)
{
    return (sn_wide)wasm_v128_load(from);
}
SN_WIDE_INLINE void sn_wide_store(float *to, sn_wide x)
{
    wasm_v128_store(to, (v128_t)x);
}
SN_WIDE_INLINE sn_wide sn_wide_sqrt(sn_wide x)
{
    return (sn_wide)wasm_f32x4_sqrt((v128_t)x);
}

// Of equal or unordered values, pmin and pmax give their first operand. The other paths give `b`.
SN_WIDE_INLINE sn_wide sn_wide_min(sn_wide a, sn_wide b)
{
    return (sn_wide)wasm_f32x4_pmin((v128_t)b, (v128_t)a);
}
SN_WIDE_INLINE sn_wide sn_wide_max(sn_wide a, sn_wide b)
{
    return (sn_wide)wasm_f32x4_pmax((v128_t)b, (v128_t)a);
}
SN_WIDE_INLINE sn_wide sn_wide_abs(sn_wide x)
{
    return (sn_wide)wasm_f32x4_abs((v128_t)x);
}
SN_WIDE_INLINE sn_wide sn_wide_select(sn_mask mask, sn_wide if_set, sn_wide if_clear)
{
    return (sn_wide)wasm_v128_bitselect((v128_t)if_set, (v128_t)if_clear, mask);
}
SN_WIDE_INLINE sn_mask sn_wide_less(sn_wide a, sn_wide b)
{
    return wasm_f32x4_lt((v128_t)a, (v128_t)b);
}
SN_WIDE_INLINE sn_mask sn_wide_less_equal(sn_wide a, sn_wide b)
{
    return wasm_f32x4_le((v128_t)a, (v128_t)b);
}
SN_WIDE_INLINE sn_mask sn_wide_equal(sn_wide a, sn_wide b)
{
    return wasm_f32x4_eq((v128_t)a, (v128_t)b);
}
SN_WIDE_INLINE sn_mask sn_mask_and(sn_mask a, sn_mask b)
{
    return wasm_v128_and(a, b);
}
SN_WIDE_INLINE sn_mask sn_mask_or(sn_mask a, sn_mask b)
{
    return wasm_v128_or(a, b);
}
SN_WIDE_INLINE sn_mask sn_mask_not(sn_mask mask)
{
    return wasm_v128_not(mask);
}
SN_WIDE_INLINE unsigned sn_mask_bits(sn_mask mask)
{
    return wasm_i32x4_bitmask(mask);
}

SN_WIDE_INLINE void sn_wide_transpose4(sn_wide a, sn_wide b, sn_wide c, sn_wide d, sn_wide out[4])
{
    sn_wide ab_low = __builtin_shufflevector(a, b, 0, 4, 1, 5);
    sn_wide ab_high = __builtin_shufflevector(a, b, 2, 6, 3, 7);
    sn_wide cd_low = __builtin_shufflevector(c, d, 0, 4, 1, 5);
    sn_wide cd_high = __builtin_shufflevector(c, d, 2, 6, 3, 7);
    out[0] = __builtin_shufflevector(ab_low, cd_low, 0, 1, 4, 5);
    out[1] = __builtin_shufflevector(ab_low, cd_low, 2, 3, 6, 7);
    out[2] = __builtin_shufflevector(ab_high, cd_high, 0, 1, 4, 5);
    out[3] = __builtin_shufflevector(ab_high, cd_high, 2, 3, 6, 7);
}

#include "core/wide/four_rows.h"

typedef double sn_wide_double __attribute__((vector_size(16)));

SN_WIDE_INLINE sn_wide_double sn_wide_double_splat(double x)
{
    return (sn_wide_double)wasm_f64x2_splat(x);
}
SN_WIDE_INLINE sn_wide_double sn_wide_double_load(const float *from)
{
    return (sn_wide_double)wasm_f64x2_promote_low_f32x4(wasm_v128_load64_zero(from));
}
SN_WIDE_INLINE void sn_wide_double_store(float *to, sn_wide_double x)
{
    wasm_v128_store64_lane(to, wasm_f32x4_demote_f64x2_zero((v128_t)x), 0);
}
SN_WIDE_INLINE sn_wide_double sn_wide_double_min(sn_wide_double a, sn_wide_double b)
{
    return (sn_wide_double)wasm_f64x2_pmin((v128_t)b, (v128_t)a);
}
SN_WIDE_INLINE sn_wide_double sn_wide_double_max(sn_wide_double a, sn_wide_double b)
{
    return (sn_wide_double)wasm_f64x2_pmax((v128_t)b, (v128_t)a);
}
