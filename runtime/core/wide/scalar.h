// One lane. Include "core/wide.h", not this.
#pragma once

#define SN_WIDTH 1
#define SN_WIDE_NAME(name) name##_scalar

typedef float sn_wide;
typedef bool sn_mask;

SN_WIDE_INLINE sn_wide sn_wide_splat(float x)
{
    return x;
}
SN_WIDE_INLINE sn_wide sn_wide_load(const float *from)
{
    return *from;
}
SN_WIDE_INLINE void sn_wide_store(float *to, sn_wide x)
{
    *to = x;
}
SN_WIDE_INLINE sn_wide sn_wide_sqrt(sn_wide x)
{
    return sqrtf(x);
}

// For WebAssembly, Clang 14 turns a choice between a value and a constant into f32.min or f32.max, which give
// another sign of zero. This keeps it from seeing the constant.
SN_WIDE_INLINE sn_wide sn_wide_opaque(sn_wide x)
{
#ifdef __wasm__
    __asm__("" : "+r"(x));
#endif
    return x;
}
SN_WIDE_INLINE sn_wide sn_wide_min(sn_wide a, sn_wide b)
{
    a = sn_wide_opaque(a), b = sn_wide_opaque(b);
    return a < b ? a : b;
}
SN_WIDE_INLINE sn_wide sn_wide_max(sn_wide a, sn_wide b)
{
    a = sn_wide_opaque(a), b = sn_wide_opaque(b);
    return a > b ? a : b;
}
SN_WIDE_INLINE sn_wide sn_wide_abs(sn_wide x)
{
    return fabsf(x);
}
SN_WIDE_INLINE sn_wide sn_wide_select(sn_mask mask, sn_wide if_set, sn_wide if_clear)
{
    return mask ? if_set : if_clear;
}
SN_WIDE_INLINE sn_mask sn_wide_less(sn_wide a, sn_wide b)
{
    return a < b;
}
SN_WIDE_INLINE sn_mask sn_wide_less_equal(sn_wide a, sn_wide b)
{
    return a <= b;
}
SN_WIDE_INLINE sn_mask sn_wide_equal(sn_wide a, sn_wide b)
{
    return a == b;
}
SN_WIDE_INLINE sn_mask sn_mask_and(sn_mask a, sn_mask b)
{
    return a && b;
}
SN_WIDE_INLINE sn_mask sn_mask_or(sn_mask a, sn_mask b)
{
    return a || b;
}
SN_WIDE_INLINE sn_mask sn_mask_not(sn_mask mask)
{
    return !mask;
}
SN_WIDE_INLINE unsigned sn_mask_bits(sn_mask mask)
{
    return mask;
}

SN_WIDE_INLINE void sn_wide_gather4(const float *const rows[SN_WIDTH], int offset, sn_wide out[4])
{
    for (int k = 0; k < 4; k++)
        out[k] = rows[0][offset + k];
}

SN_WIDE_INLINE void sn_wide_scatter4(float *const rows[SN_WIDTH], int offset, const sn_wide in[4])
{
    for (int k = 0; k < 4; k++)
        rows[0][offset + k] = in[k];
}

typedef double sn_wide_double;

SN_WIDE_INLINE sn_wide_double sn_wide_double_splat(double x)
{
    return x;
}
SN_WIDE_INLINE sn_wide_double sn_wide_double_load(const float *from)
{
    return *from;
}
SN_WIDE_INLINE void sn_wide_double_store(float *to, sn_wide_double x)
{
    *to = (float)x;
}
SN_WIDE_INLINE sn_wide_double sn_wide_double_min(sn_wide_double a, sn_wide_double b)
{
    return a < b ? a : b;
}
SN_WIDE_INLINE sn_wide_double sn_wide_double_max(sn_wide_double a, sn_wide_double b)
{
    return a > b ? a : b;
}
