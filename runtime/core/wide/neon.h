// Four lanes on 64-bit Arm. Include "core/wide.h", not this.
#pragma once

#include <arm_neon.h>

#define SN_WIDTH 4
#define SN_WIDE_NAME(name) name##_neon

typedef float32x4_t sn_wide;
typedef uint32x4_t sn_mask;

SN_WIDE_INLINE sn_wide sn_wide_splat(float x)
{
    return vdupq_n_f32(x);
}
SN_WIDE_INLINE sn_wide sn_wide_load(const float *from)
{
    return vld1q_f32(from);
}
SN_WIDE_INLINE void sn_wide_store(float *to, sn_wide x)
{
    vst1q_f32(to, x);
}
SN_WIDE_INLINE sn_wide sn_wide_sqrt(sn_wide x)
{
    return vsqrtq_f32(x);
}
SN_WIDE_INLINE sn_wide sn_wide_min(sn_wide a, sn_wide b)
{
    return vbslq_f32(vcltq_f32(a, b), a, b);
}
SN_WIDE_INLINE sn_wide sn_wide_max(sn_wide a, sn_wide b)
{
    return vbslq_f32(vcgtq_f32(a, b), a, b);
}
SN_WIDE_INLINE sn_wide sn_wide_abs(sn_wide x)
{
    return vabsq_f32(x);
}
SN_WIDE_INLINE sn_wide sn_wide_select(sn_mask mask, sn_wide if_set, sn_wide if_clear)
{
    return vbslq_f32(mask, if_set, if_clear);
}
SN_WIDE_INLINE sn_mask sn_wide_less(sn_wide a, sn_wide b)
{
    return vcltq_f32(a, b);
}
SN_WIDE_INLINE sn_mask sn_wide_less_equal(sn_wide a, sn_wide b)
{
    return vcleq_f32(a, b);
}
SN_WIDE_INLINE sn_mask sn_wide_equal(sn_wide a, sn_wide b)
{
    return vceqq_f32(a, b);
}
SN_WIDE_INLINE sn_mask sn_mask_and(sn_mask a, sn_mask b)
{
    return vandq_u32(a, b);
}
SN_WIDE_INLINE sn_mask sn_mask_or(sn_mask a, sn_mask b)
{
    return vorrq_u32(a, b);
}
SN_WIDE_INLINE sn_mask sn_mask_not(sn_mask mask)
{
    return vmvnq_u32(mask);
}
SN_WIDE_INLINE unsigned sn_mask_bits(sn_mask mask)
{
    return vaddvq_u32(vandq_u32(mask, (uint32x4_t){1, 2, 4, 8}));
}

SN_WIDE_INLINE void sn_wide_transpose4(sn_wide a, sn_wide b, sn_wide c, sn_wide d, sn_wide out[4])
{
    float32x4x2_t ac = vzipq_f32(a, c), bd = vzipq_f32(b, d);
    out[0] = vzip1q_f32(ac.val[0], bd.val[0]);
    out[1] = vzip2q_f32(ac.val[0], bd.val[0]);
    out[2] = vzip1q_f32(ac.val[1], bd.val[1]);
    out[3] = vzip2q_f32(ac.val[1], bd.val[1]);
}

#include "core/wide/four_rows.h"

typedef float64x2_t sn_wide_double;

SN_WIDE_INLINE sn_wide_double sn_wide_double_splat(double x)
{
    return vdupq_n_f64(x);
}
SN_WIDE_INLINE sn_wide_double sn_wide_double_load(const float *from)
{
    return vcvt_f64_f32(vld1_f32(from));
}
SN_WIDE_INLINE void sn_wide_double_store(float *to, sn_wide_double x)
{
    vst1_f32(to, vcvt_f32_f64(x));
}
SN_WIDE_INLINE sn_wide_double sn_wide_double_min(sn_wide_double a, sn_wide_double b)
{
    return vbslq_f64(vcltq_f64(a, b), a, b);
}
SN_WIDE_INLINE sn_wide_double sn_wide_double_max(sn_wide_double a, sn_wide_double b)
{
    return vbslq_f64(vcltq_f64(b, a), a, b);
}
