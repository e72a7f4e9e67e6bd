// What the solver's wide kernels share. Each works on SN_WIDTH lanes of a block, starting at `lane`.
#pragma once

#include "core/prefetch.h"
#include "physics/solver/solver.h"
#include "physics/wide_maths.h"

// A body's velocity, or how far it has moved.
typedef struct twist {
    wide3 linear, angular;
} twist;

typedef struct inverse_mass {
    wide3 linear;
    symmetric angular;
    sn_wide unlocked;
} inverse_mass;

#define EACH_LANE(lane) for (int(lane) = 0; (lane) < SN_LANES; (lane) += SN_WIDTH)

// The arrays are those of sn_lane_vec3s, sn_lane_quats and sn_lane_symmetrics.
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

// A pass reads a block in no order that the processor can foresee. So while it works on one, it asks for the
// next but one: in several parts, since only a dozen lines can be on their way at once.
SN_FETCHES void fetch_ahead(const sn_block *block, size_t size, int lane, int part, int parts)
{
    if (lane > 0 || !block->fetches_ahead)
        return;
    int lines = (int)((size + SN_CACHE_LINE - 1) / SN_CACHE_LINE);
#pragma GCC unroll 32
    for (int line = lines * part / parts; line < lines * (part + 1) / parts; line++)
        __builtin_prefetch((const char *)block + (2 * lines + line) * SN_CACHE_LINE, 0, 2);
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
    sn_wide_quat c = gather(bodies, OF_BODY(inverse_mass) + 8);
    return (inverse_mass){first3(a), {a.w, b.x, b.y, b.z, b.w, c.x}, c.y};
}
