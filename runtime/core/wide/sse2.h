// Four lanes on x86-64. Include "core/wide.h", not this.
#pragma once

#include <emmintrin.h>

#define SN_WIDTH 4
#define SN_WIDE_NAME(name) name##_sse2

typedef __m128 sn_wide;
typedef __m128 sn_mask;

SN_WIDE_INLINE sn_wide sn_wide_splat(float x)
{
    return _mm_set1_ps(x);
}
SN_WIDE_INLINE sn_wide sn_wide_load(const float *from)
{
    return _mm_loadu_ps(from);
}
SN_WIDE_INLINE void sn_wide_store(float *to, sn_wide x)
{
    _mm_storeu_ps(to, x);
}
SN_WIDE_INLINE sn_wide sn_wide_sqrt(sn_wide x)
{
    return _mm_sqrt_ps(x);
}
SN_WIDE_INLINE sn_wide sn_wide_min(sn_wide a, sn_wide b)
{
    return _mm_min_ps(a, b);
}
SN_WIDE_INLINE sn_wide sn_wide_max(sn_wide a, sn_wide b)
{
    return _mm_max_ps(a, b);
}
SN_WIDE_INLINE sn_wide sn_wide_abs(sn_wide x)
{
    return _mm_andnot_ps(_mm_set1_ps(-0.0f), x);
}
SN_WIDE_INLINE sn_wide sn_wide_select(sn_mask mask, sn_wide if_set, sn_wide if_clear)
{
    return _mm_or_ps(_mm_and_ps(mask, if_set), _mm_andnot_ps(mask, if_clear));
}
SN_WIDE_INLINE sn_mask sn_wide_less(sn_wide a, sn_wide b)
{
    return _mm_cmplt_ps(a, b);
}
SN_WIDE_INLINE sn_mask sn_wide_less_equal(sn_wide a, sn_wide b)
{
    return _mm_cmple_ps(a, b);
}
SN_WIDE_INLINE sn_mask sn_wide_equal(sn_wide a, sn_wide b)
{
    return _mm_cmpeq_ps(a, b);
}
SN_WIDE_INLINE sn_mask sn_mask_and(sn_mask a, sn_mask b)
{
    return _mm_and_ps(a, b);
}
SN_WIDE_INLINE sn_mask sn_mask_or(sn_mask a, sn_mask b)
{
    return _mm_or_ps(a, b);
}
SN_WIDE_INLINE sn_mask sn_mask_not(sn_mask mask)
{
    return _mm_xor_ps(mask, _mm_castsi128_ps(_mm_set1_epi32(-1)));
}
SN_WIDE_INLINE unsigned sn_mask_bits(sn_mask mask)
{
    return (unsigned)_mm_movemask_ps(mask);
}

SN_WIDE_INLINE void sn_wide_transpose4(sn_wide a, sn_wide b, sn_wide c, sn_wide d, sn_wide out[4])
{
    sn_wide ab_low = _mm_unpacklo_ps(a, b), ab_high = _mm_unpackhi_ps(a, b);
    sn_wide cd_low = _mm_unpacklo_ps(c, d), cd_high = _mm_unpackhi_ps(c, d);
    out[0] = _mm_shuffle_ps(ab_low, cd_low, 0x44);
    out[1] = _mm_shuffle_ps(ab_low, cd_low, 0xee);
    out[2] = _mm_shuffle_ps(ab_high, cd_high, 0x44);
    out[3] = _mm_shuffle_ps(ab_high, cd_high, 0xee);
}

#include "core/wide/four_rows.h"

typedef __m128d sn_wide_double;

SN_WIDE_INLINE sn_wide_double sn_wide_double_splat(double x)
{
    return _mm_set1_pd(x);
}
SN_WIDE_INLINE sn_wide_double sn_wide_double_load(const float *from)
{
    return _mm_cvtps_pd(_mm_castsi128_ps(_mm_loadl_epi64((const __m128i *)from)));
}
SN_WIDE_INLINE void sn_wide_double_store(float *to, sn_wide_double x)
{
    _mm_storel_epi64((__m128i *)to, _mm_castps_si128(_mm_cvtpd_ps(x)));
}
SN_WIDE_INLINE sn_wide_double sn_wide_double_min(sn_wide_double a, sn_wide_double b)
{
    return _mm_min_pd(a, b);
}
SN_WIDE_INLINE sn_wide_double sn_wide_double_max(sn_wide_double a, sn_wide_double b)
{
    return _mm_max_pd(a, b);
}
