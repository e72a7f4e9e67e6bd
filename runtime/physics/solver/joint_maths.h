// What both ways of solving joints share: reading their records, their angles, and the masses of two bodies.
#pragma once

#include "physics/solver/lanes.h"

#define SINGULAR 5e-7f    // of a matrix's trace: what is smaller is rounding error
#define FOLDED_BACK 0.03f // one plus the cosine of a swing of 166 degrees
#define PUSH_TURN 4.0f    // rad/s for each m/s at which a new joint may close a gap
#define OF_TUNING(field) SN_FLOAT_OFFSET(sn_joint, tuning.field)
#define OF_IMPULSES(field) SN_FLOAT_OFFSET(sn_joint, impulses.field)

INLINE void list_joints(const sn_solver *solver, const sn_block *head, int lane, float *rows[SN_WIDTH])
{
    for (int i = 0; i < SN_WIDTH; i++)
        rows[i] = (float *)&solver->step->world->joints.items[head->items[lane + i]];
}

// Returns the bodies' rotations, and writes their centres.
INLINE sn_wide_quat gather_poses(const sn_solver *solver, float *const *joints, bool is_b, wide3 *center)
{
    static const sn_body world_frame = {.rotation = {0, 0, 0, 1}};
    float *bodies[SN_WIDTH];
    for (int i = 0; i < SN_WIDTH; i++) {
        const sn_joint *joint = (const sn_joint *)joints[i];
        uint32_t index = is_b ? joint->b : joint->a;
        bodies[i] = (float *)(index == SN_NONE ? &world_frame : &solver->step->world->bodies.items[index]);
    }
    *center = first3(gather(bodies, SN_FLOAT_OFFSET(sn_body, center)));
    return gather(bodies, SN_FLOAT_OFFSET(sn_body, rotation));
}

INLINE void load_four(float *const *joints, int offset, int lane, float *x, float *y, float *z, float *w)
{
    sn_wide_quat four = gather(joints, offset);
    put(x, lane, four.x);
    put(y, lane, four.y);
    put(z, lane, four.z);
    put(w, lane, four.w);
}

INLINE void load_vector(float *const *joints, int offset, int lane, sn_lane_floats *vector, float *fourth)
{
    load_four(joints, offset, lane, vector[0], vector[1], vector[2], fourth);
}

// A new joint closes a gap gently, and is allowed a little more speed with each step.
INLINE sn_wide next_push_speed(sn_wide speed)
{
    return sn_wide_min(speed * 1.15f, splat(25));
}

INLINE wide3 bias_of(wide3 error, sn_wide rate, sn_wide limit)
{
    wide3 bias = scale(error, rate);
    return scale(bias, shortening(dot(bias, bias), limit));
}

INLINE sn_wide trace(symmetric m)
{
    return m.xx + m.yy + m.zz;
}

INLINE symmetric sum_of(symmetric a, symmetric b)
{
    return (symmetric){a.xx + b.xx, a.yy + b.yy, a.zz + b.zz, a.xy + b.xy, a.xz + b.xz, a.yz + b.yz};
}

// L D L' factors, kept as (1/d0, 1/d1, 1/d2, l10, l20, l21). Solving by them is accurate where an explicit
// inverse is not, and a direction that cannot move, as under a lock, simply drops out.
INLINE symmetric factor(symmetric m, sn_wide least)
{
    sn_wide inverse_0 = inverse_or_zero(m.xx, least), l10 = m.xy * inverse_0, l20 = m.xz * inverse_0;
    sn_wide inverse_1 = inverse_or_zero(m.yy - l10 * m.xy, least), rest = m.yz - l20 * m.xy,
            l21 = rest * inverse_1;
    return (symmetric){inverse_0, inverse_1, inverse_or_zero(m.zz - l20 * m.xz - l21 * rest, least),
                       l10,       l20,       l21};
}

INLINE wide3 solve_by(symmetric factors, wide3 v)
{
    sn_wide y = v.y - factors.xy * v.x, z = (v.z - factors.xz * v.x - factors.yz * y) * factors.zz;
    y = y * factors.yy - factors.yz * z;
    return (wide3){v.x * factors.xx - factors.xy * y - factors.xz * z, y, z};
}

// One body's share of K, and of the columns of G.
INLINE symmetric anchor_response(symmetric inertia, wide3 anchor, wide3 g[3])
{
    g[0] = cross((wide3){inertia.xx, inertia.xy, inertia.xz}, anchor);
    g[1] = cross((wide3){inertia.xy, inertia.yy, inertia.yz}, anchor);
    g[2] = cross((wide3){inertia.xz, inertia.yz, inertia.zz}, anchor);
    wide3 x = cross((wide3){g[0].x, g[1].x, g[2].x}, anchor),
          y = cross((wide3){g[0].y, g[1].y, g[2].y}, anchor);
    return (symmetric){x.x, y.y, g[0].z * anchor.y - g[1].z * anchor.x, x.y, x.z, y.z};
}

INLINE wide3 z_axis(sn_wide_quat q)
{
    return (wide3){2.0f * (q.x * q.z + q.w * q.y), 2.0f * (q.y * q.z - q.w * q.x),
                   1.0f - 2.0f * (q.x * q.x + q.y * q.y)};
}

INLINE sn_wide_quat shortest(sn_wide_quat q)
{
    return sn_wide_quat_scale(q, sn_wide_select(sn_wide_less(q.w, splat(0)), splat(-1), splat(1)));
}

INLINE sn_wide wrap_angle(sn_wide angle)
{
    // Adding and taking away 1.5 * 2^23 rounds to a whole number.
    return angle - ((angle * (0.5f / SN_PI) + 12582912.0f) - 12582912.0f) * (2 * SN_PI);
}

typedef struct frames {
    sn_wide_quat a, b, relative;
    wide3 z_a, z_b;
} frames;

INLINE frames frames_at(sn_wide_quat a, sn_wide_quat b)
{
    return (frames){a, b, shortest(sn_wide_quat_mul(sn_wide_quat_inverse(b), a)), z_axis(a), z_axis(b)};
}

INLINE sn_wide twist_angle(const frames *now)
{
    return 2.0f * sn_wide_atan2(now->relative.z, now->relative.w);
}

// Twist is about the axis halfway between the two, and grows faster the more they have swung apart. When they
// point nearly opposite ways it has no meaning, and this is zero.
INLINE wide3 twist_axis(const frames *now)
{
    return scale(add(now->z_a, now->z_b),
                 inverse_or_zero(1.0f + dot(now->z_a, now->z_b), splat(FOLDED_BACK)));
}

// Also writes the axis about which turning a lessens it.
INLINE sn_wide swing_angle(const frames *now, wide3 *axis)
{
    wide3 normal = cross(now->z_a, now->z_b);
    sn_wide sine = sn_wide_sqrt(dot(normal, normal));
    *axis = scale(normal, inverse_or_zero(sine, splat(1e-6f)));
    return sn_wide_atan2(sine, dot(now->z_a, now->z_b));
}

// The small turn from b's frame to a's, in world axes.
INLINE wide3 misalignment(const frames *now)
{
    return sn_wide_quat_rotate(now->b, scale(first3(now->relative), splat(2)));
}

// In b's frame, and within 1% of the rotation vector.
INLINE wide3 turn_from_target(const frames *now, sn_wide_quat target)
{
    sn_wide_quat off = shortest(sn_wide_quat_mul(now->relative, sn_wide_quat_inverse(target)));
    return scale(first3(off), 5.5f / (1.75f + off.w));
}

// A spring and damper over one substep: impulse = -slope * (speed + rate * stretch).
typedef struct implicit_spring {
    sn_wide slope, rate;
} implicit_spring;

INLINE implicit_spring spring_of_stiffness(sn_wide stiffness, sn_wide damping_ratio, sn_wide mass, float h)
{
    sn_wide drag = sn_wide_max(
        2.0f * damping_ratio * sn_wide_sqrt(stiffness) * sn_wide_sqrt(mass) + h * stiffness, splat(1e-20f));
    return (implicit_spring){h * drag, stiffness / drag};
}
