// What the solver's wide kernels share. Each works on SN_WIDTH lanes of a block, starting at `lane`.
#pragma once

#include "core/wide.h"
#include "physics/solver/solver.h"

typedef sn_wide_vec3 wide3;

typedef struct symmetric {
    sn_wide xx, yy, zz, xy, xz, yz;
} symmetric;

// A body's velocity, or how far it has moved.
typedef struct twist {
    wide3 linear, angular;
} twist;

typedef struct inverse_mass {
    wide3 linear;
    symmetric angular;
} inverse_mass;

#define INLINE SN_WIDE_INLINE
#define EACH_LANE(lane) for (int(lane) = 0; (lane) < SN_LANES; (lane) += SN_WIDTH)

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

// The arrays are those of sn_lane_floats, sn_lane_vec3s, sn_lane_quats and sn_lane_symmetrics.
INLINE sn_wide get(const float *from, int lane)
{
    return sn_wide_load(from + lane);
}
INLINE void put(float *to, int lane, sn_wide value)
{
    sn_wide_store(to + lane, value);
}
INLINE wide3 get3(sn_lane_floats *from, int lane)
{
    return (wide3){get(from[0], lane), get(from[1], lane), get(from[2], lane)};
}
INLINE void put3(sn_lane_floats *to, int lane, wide3 v)
{
    put(to[0], lane, v.x);
    put(to[1], lane, v.y);
    put(to[2], lane, v.z);
}
INLINE sn_wide_quat get4(sn_lane_floats *from, int lane)
{
    return (sn_wide_quat){get(from[0], lane), get(from[1], lane), get(from[2], lane), get(from[3], lane)};
}
INLINE void put4(sn_lane_floats *to, int lane, sn_wide_quat q)
{
    put3(to, lane, (wide3){q.x, q.y, q.z});
    put(to[3], lane, q.w);
}
INLINE symmetric get6(sn_lane_floats *from, int lane)
{
    return (symmetric){get(from[0], lane), get(from[1], lane), get(from[2], lane),
                       get(from[3], lane), get(from[4], lane), get(from[5], lane)};
}
INLINE void put6(sn_lane_floats *to, int lane, symmetric m)
{
    put3(to, lane, (wide3){m.xx, m.yy, m.zz});
    put3(to + 3, lane, (wide3){m.xy, m.xz, m.yz});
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

#define OF_BODY(field) SN_FLOAT_OFFSET(sn_solver_body, field)

INLINE twist gather_velocity(float *const *bodies)
{
    return (twist){first3(gather(bodies, OF_BODY(velocity))),
                   first3(gather(bodies, OF_BODY(angular_velocity)))};
}
INLINE void scatter_velocity(float *const *bodies, twist velocity)
{
    scatter(bodies, OF_BODY(velocity), velocity.linear, velocity.linear.z);
    scatter(bodies, OF_BODY(angular_velocity), velocity.angular, velocity.angular.z);
}
INLINE twist gather_movement(float *const *bodies)
{
    return (twist){first3(gather(bodies, OF_BODY(shift))), first3(gather(bodies, OF_BODY(spin)))};
}
INLINE inverse_mass gather_inverse_mass(float *const *bodies)
{
    sn_wide_quat a = gather(bodies, OF_BODY(inverse_mass)), b = gather(bodies, OF_BODY(inverse_mass) + 4);
    return (inverse_mass){first3(a), {a.w, b.x, b.y, b.z, b.w, gather(bodies, OF_BODY(inverse_mass) + 8).x}};
}
