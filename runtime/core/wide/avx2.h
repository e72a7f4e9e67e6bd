// Eight lanes on x86-64. Include "core/wide.h", not this.
#pragma once

#include <immintrin.h>

#define SN_WIDTH 8
#define SN_WIDE_NAME(name) name##_avx2

typedef __m256 sn_wide;
typedef __m256 sn_mask;

SN_WIDE_INLINE sn_wide sn_wide_splat(float x)
{
    return _mm256_set1_ps(x);
}
SN_WIDE_INLINE sn_wide sn_wide_load(const float *from)
{
    return _mm256_loadu_ps(from);
}
SN_WIDE_INLINE void sn_wide_store(float *to, sn_wide x)
{
    _mm256_storeu_ps(to, x);
}
SN_WIDE_INLINE sn_wide sn_wide_sqrt(sn_wide x)
{
    return _mm256_sqrt_ps(x);
}
SN_WIDE_INLINE sn_wide sn_wide_min(sn_wide a, sn_wide b)
{
    return _mm256_min_ps(a, b);
}
SN_WIDE_INLINE sn_wide sn_wide_max(sn_wide a, sn_wide b)
{
    return _mm256_max_ps(a, b);
}
SN_WIDE_INLINE sn_wide sn_wide_abs(sn_wide x)
{
    return _mm256_andnot_ps(_mm256_set1_ps(-0.0f), x);
}
SN_WIDE_INLINE sn_wide sn_wide_select(sn_mask mask, sn_wide if_set, sn_wide if_clear)
{
    return _mm256_blendv_ps(if_clear, if_set, mask);
}
SN_WIDE_INLINE sn_mask sn_wide_less(sn_wide a, sn_wide b)
{
    return _mm256_cmp_ps(a, b, _CMP_LT_OQ);
}
SN_WIDE_INLINE sn_mask sn_wide_less_equal(sn_wide a, sn_wide b)
{
    return _mm256_cmp_ps(a, b, _CMP_LE_OQ);
}
SN_WIDE_INLINE sn_mask sn_wide_equal(sn_wide a, sn_wide b)
{
    return _mm256_cmp_ps(a, b, _CMP_EQ_OQ);
}
SN_WIDE_INLINE sn_mask sn_mask_and(sn_mask a, sn_mask b)
{
    return _mm256_and_ps(a, b);
}
SN_WIDE_INLINE sn_mask sn_mask_or(sn_mask a, sn_mask b)
{
    return _mm256_or_ps(a, b);
}
SN_WIDE_INLINE sn_mask sn_mask_not(sn_mask mask)
{
    return _mm256_xor_ps(mask, _mm256_castsi256_ps(_mm256_set1_epi32(-1)));
}
SN_WIDE_INLINE unsigned sn_mask_bits(sn_mask mask)
{
    return (unsigned)_mm256_movemask_ps(mask);
}

// Transposes each half on its own.
SN_WIDE_INLINE void sn_wide_transpose4(sn_wide a, sn_wide b, sn_wide c, sn_wide d, sn_wide out[4])
{
    sn_wide ab_low = _mm256_unpacklo_ps(a, b), ab_high = _mm256_unpackhi_ps(a, b);
    sn_wide cd_low = _mm256_unpacklo_ps(c, d), cd_high = _mm256_unpackhi_ps(c, d);
    out[0] = _mm256_shuffle_ps(ab_low, cd_low, 0x44);
    out[1] = _mm256_shuffle_ps(ab_low, cd_low, 0xee);
    out[2] = _mm256_shuffle_ps(ab_high, cd_high, 0x44);
    out[3] = _mm256_shuffle_ps(ab_high, cd_high, 0xee);
}

SN_WIDE_INLINE void sn_wide_gather4(const float *const rows[SN_WIDTH], int offset, sn_wide out[4])
{
    sn_wide_transpose4(_mm256_loadu2_m128(rows[4] + offset, rows[0] + offset),
                       _mm256_loadu2_m128(rows[5] + offset, rows[1] + offset),
                       _mm256_loadu2_m128(rows[6] + offset, rows[2] + offset),
                       _mm256_loadu2_m128(rows[7] + offset, rows[3] + offset), out);
}

SN_WIDE_INLINE void sn_wide_scatter4(float *const rows[SN_WIDTH], int offset, const sn_wide in[4])
{
    sn_wide lanes[4];
    sn_wide_transpose4(in[0], in[1], in[2], in[3], lanes);
    _mm256_storeu2_m128(rows[4] + offset, rows[0] + offset, lanes[0]);
    _mm256_storeu2_m128(rows[5] + offset, rows[1] + offset, lanes[1]);
    _mm256_storeu2_m128(rows[6] + offset, rows[2] + offset, lanes[2]);
    _mm256_storeu2_m128(rows[7] + offset, rows[3] + offset, lanes[3]);
}

typedef __m256d sn_wide_double;

SN_WIDE_INLINE sn_wide_double sn_wide_double_splat(double x)
{
    return _mm256_set1_pd(x);
}
SN_WIDE_INLINE sn_wide_double sn_wide_double_load(const float *from)
{
    return _mm256_cvtps_pd(_mm_loadu_ps(from));
}
SN_WIDE_INLINE void sn_wide_double_store(float *to, sn_wide_double x)
{
    _mm_storeu_ps(to, _mm256_cvtpd_ps(x));
}
SN_WIDE_INLINE sn_wide_double sn_wide_double_min(sn_wide_double a, sn_wide_double b)
{
    return _mm256_min_pd(a, b);
}
SN_WIDE_INLINE sn_wide_double sn_wide_double_max(sn_wide_double a, sn_wide_double b)
{
    return _mm256_max_pd(a, b);
}
