// Short names for the vector maths of the wide kernels in physics/.
#pragma once

#include "core/wide.h"

typedef sn_wide_vec3 wide3;

typedef struct symmetric {
    sn_wide xx, yy, zz, xy, xz, yz;
} symmetric;

#define INLINE SN_WIDE_INLINE

INLINE sn_wide splat(float x)
{
    return sn_wide_splat(x);
}
INLINE wide3 zero3(void)
{
    return (wide3){splat(0), splat(0), splat(0)};
}
INLINE wide3 add(wide3 a, wide3 b)
{
    return sn_wide_vec3_add(a, b);
}
INLINE wide3 sub(wide3 a, wide3 b)
{
    return sn_wide_vec3_sub(a, b);
}
INLINE wide3 mul(wide3 a, wide3 b)
{
    return sn_wide_vec3_mul(a, b);
}
INLINE wide3 scale(wide3 v, sn_wide s)
{
    return sn_wide_vec3_scale(v, s);
}
INLINE wide3 add_scaled(wide3 a, wide3 b, sn_wide s)
{
    return add(a, scale(b, s));
}
INLINE wide3 sub_scaled(wide3 a, wide3 b, sn_wide s)
{
    return sub(a, scale(b, s));
}
INLINE sn_wide dot(wide3 a, wide3 b)
{
    return sn_wide_vec3_dot(a, b);
}
INLINE wide3 cross(wide3 a, wide3 b)
{
    return sn_wide_vec3_cross(a, b);
}
INLINE wide3 reject(wide3 v, wide3 unit)
{
    return sub_scaled(v, unit, dot(v, unit));
}
// Zero stays zero.
INLINE wide3 normalize(wide3 v)
{
    return scale(v, 1.0f / sn_wide_sqrt(sn_wide_max(dot(v, v), splat(1e-30f))));
}
INLINE wide3 apply(symmetric m, wide3 v)
{
    return (wide3){m.xx * v.x + m.xy * v.y + m.xz * v.z, m.xy * v.x + m.yy * v.y + m.yz * v.z,
                   m.xz * v.x + m.yz * v.y + m.zz * v.z};
}
// 1 / x, or 0 where x is not over `least`.
INLINE sn_wide inverse_or_zero(sn_wide x, sn_wide least)
{
    sn_mask is_sound = sn_wide_greater(x, sn_wide_max(least, splat(1e-30f)));
    return sn_wide_select(is_sound, splat(1), splat(0)) / sn_wide_select(is_sound, x, splat(1));
}
// The factor that shortens a vector to a limit.
INLINE sn_wide shortening(sn_wide length_squared, sn_wide limit)
{
    return sn_wide_min(limit / sn_wide_sqrt(sn_wide_max(length_squared, splat(1e-36f))), splat(1));
}

INLINE sn_wide get(const float *from, int lane)
{
    return sn_wide_load(from + lane);
}
INLINE void put(float *to, int lane, sn_wide value)
{
    sn_wide_store(to + lane, value);
}

// Four floats of each lane's record.
INLINE sn_wide_quat gather(float *const *rows, int offset)
{
    sn_wide got[4];
    sn_wide_gather4((const float *const *)rows, offset, got);
    return (sn_wide_quat){got[0], got[1], got[2], got[3]};
}
INLINE wide3 first3(sn_wide_quat four)
{
    return (wide3){four.x, four.y, four.z};
}
INLINE void scatter(float *const *rows, int offset, wide3 v, sn_wide fourth)
{
    sn_wide_scatter4(rows, offset, (sn_wide[]){v.x, v.y, v.z, fourth});
}
