// Going part of the way between vectors and between rotations, for the wide kernels.
#pragma once

#include "animation/winding.h"
#include "core/wide.h"

SN_WIDE_INLINE sn_wide_vec3 lerp(sn_wide_vec3 a, sn_wide_vec3 b, sn_wide t)
{
    return sn_wide_vec3_add_scaled(a, sn_wide_vec3_sub(b, a), t);
}

SN_WIDE_INLINE sn_wide_quat mix(sn_wide_quat a, sn_wide s, sn_wide_quat b, sn_wide t)
{
    return (sn_wide_quat){a.x * s + b.x * t, a.y * s + b.y * t, a.z * s + b.z * t, a.w * s + b.w * t};
}

SN_WIDE_INLINE sn_wide dot(sn_wide_quat a, sn_wide_quat b)
{
    return (a.x * b.x + a.y * b.y) + (a.z * b.z + a.w * b.w);
}

// Takes the least magnitude of the cosines between some rotations.
SN_WIDE_INLINE bool any_opposed(sn_wide least)
{
    return sn_mask_bits(sn_wide_less(least, sn_wide_splat(SN_WINDING_COSINE))) != 0;
}

// Any two rotations: a normalised lerp whose weight is corrected by a cubic in their cosine. The fit is from
// Kapoulkine, "Approximating slerp", and is within 8e-4 rad.
typedef struct blend_weight {
    sn_wide t, c0, c1, c2, c3;
} blend_weight;

SN_WIDE_INLINE blend_weight blend_weight_at(sn_wide t)
{
    sn_wide off_centre = t - 0.5f;
    sn_wide b = t * off_centre * (t - 1.0f);
    sn_wide a = b * off_centre * off_centre;
    return (blend_weight){t, t + (1.0904f * a + 0.848013f * b), -3.2452f * a - 1.06021f * b,
                          3.55645f * a + 0.215638f * b, -1.43519f * a};
}

// What two unit rotations are multiplied by, so that their sum is the blend and a unit itself.
typedef struct factors {
    sn_wide from, to;
} factors;

SN_WIDE_INLINE factors slerp_factors(sn_wide cosine, blend_weight weight)
{
    sn_wide d = sn_wide_abs(cosine);
    sn_wide t = (weight.c0 + d * weight.c1) + (d * d) * (weight.c2 + d * weight.c3), s = 1.0f - t;
    sn_wide scale = 1.0f / sn_wide_sqrt(1.0f + s * (t * (d + d - 2.0f)));
    return (factors){s * scale, sn_wide_select(sn_wide_less(cosine, sn_wide_zero()), -t, t) * scale};
}
