// Joints that are solved by iteration, eight to a block: those of nets and walls with too many loops for a
// machine (see machine/machine.h). Every type is made of the same three parts:
//
//   the pin    holds the anchors together: along all three axes, two (slider) or none (distance)
//   the lock   holds the frames' rotation: about all three axes, two (hinge) or none
//   the axis   is the one free coordinate, with its spring, motor and limits
//
// and a ball or cone may add a swing limit, a muscle and friction. With a force f at the anchor and a torque
// t on a, and their opposites on b, the anchors' relative velocity u and the relative spin w change by
//
//   du = K f + G t        dw = G' f + I t
//
// A torque alone would disturb the pin, so each is applied with the force -H t that cancels that, H =
// inverse(K) G, and then dw = W t, with W = I - G' H: the inverse inertia about the joint, not about the
// centres of mass. The axis is cleared of the pin and the lock in the same way. So one pass solves a joint
// exactly however thin its bodies are, and a spring has the frequency that was asked for.
#pragma once

#include "physics/solver/joint_maths.h"

// All that a plain ball joint needs.
typedef struct pin_block {
    sn_block head;
    sn_lane_vec3s first_anchor_a, first_anchor_b, center_offset; // when the step began
    sn_lane_vec3s inverse_mass_a, inverse_mass_b;
    sn_lane_symmetrics inverse_inertia_a, inverse_inertia_b;
    sn_lane_floats push_speed;
    sn_lane_vec3s anchor_a, anchor_b, gap;
    sn_lane_symmetrics pin_factors;
    sn_lane_vec3s pin, pin_sum;
    // The bodies carry the last substep's impulses over as they were. This is what must be added now that the
    // joint has turned, or, before the first substep, the whole warm start.
    sn_lane_vec3s owed_torque_a, owed_torque_b;
} pin_block;

typedef struct joint_block {
    pin_block base;
    sn_lane_vec3s owed_force;
    sn_lane_floats rate, mass_scale, impulse_scale;
    sn_lane_quats first_frame_a, first_frame_b;
    sn_lane_floats length, is_springy, strength;
    sn_lane_vec3s g[3], h[3]; // columns
    sn_lane_symmetrics w;
    sn_lane_vec3s free_direction;

    sn_lane_symmetrics lock_factors;
    sn_lane_vec3s lock, lock_error;

    sn_lane_vec3s axis, axis_force, axis_torque; // a unit impulse on the axis, with what the pin and lock add
    sn_lane_vec3s speed_per_force, speed_per_torque;
    sn_lane_floats axis_inverse_mass, coordinate;
    sn_lane_floats lower, upper, motor_speed, max_motor_impulse;
    sn_lane_floats lower_impulse, upper_impulse, motor_impulse;

    sn_lane_floats spring_scale, spring_compliance, spring_rate, max_spring_impulse;
    sn_lane_quats target;
    sn_lane_vec3s target_velocity;
    sn_lane_vec3s spring, muscle_bias;
    sn_lane_symmetrics muscle_factors;

    sn_lane_floats max_friction_impulse;
    sn_lane_vec3s friction;
    sn_lane_symmetrics friction_factors;

    sn_lane_floats swing_limit, swing_room, swing_impulse;
    sn_lane_vec3s swing_axis; // turning about it lessens the swing
} joint_block;

// A block's kind is 0 for plain ball joints, and else the type plus one.
INLINE bool is_type(const sn_block *head, sn_joint_type type)
{
    return head->kind == type + 1;
}
INLINE bool has_linear_axis(const sn_block *head)
{
    return is_type(head, SN_JOINT_SLIDER) || is_type(head, SN_JOINT_DISTANCE);
}
INLINE bool has_three_free_axes(const sn_block *head)
{
    return is_type(head, SN_JOINT_BALL) || is_type(head, SN_JOINT_CONE);
}

INLINE wide3 apply_columns(sn_lane_vec3s *columns, int lane, wide3 v)
{
    return add_scaled(add_scaled(scale(get3(columns[0], lane), v.x), get3(columns[1], lane), v.y),
                      get3(columns[2], lane), v.z);
}

INLINE wide3 apply_transposed(sn_lane_vec3s *columns, int lane, wide3 v)
{
    return (wide3){dot(get3(columns[0], lane), v), dot(get3(columns[1], lane), v),
                   dot(get3(columns[2], lane), v)};
}

// The force that makes the anchors' relative velocity change by v, as far as the pin holds.
INLINE wide3 solve_pin(joint_block *block, int lane, wide3 v)
{
    if (is_type(&block->base.head, SN_JOINT_SLIDER))
        v = reject(v, get3(block->free_direction, lane));
    return solve_by(get6(block->base.pin_factors, lane), v);
}

// Likewise the torque, for the relative spin and the lock.
INLINE wide3 solve_lock(joint_block *block, int lane, wide3 v)
{
    if (is_type(&block->base.head, SN_JOINT_HINGE))
        v = reject(v, get3(block->free_direction, lane));
    return solve_by(get6(block->lock_factors, lane), v);
}

// The sum of the impulses on the axis.
INLINE sn_wide axis_impulse(joint_block *block, int lane)
{
    sn_wide sum =
        get(block->motor_impulse, lane) + get(block->lower_impulse, lane) - get(block->upper_impulse, lane);
    if (has_three_free_axes(&block->base.head))
        return sum;
    return sum + get(block->spring[0], lane);
}

INLINE void apply_to_bodies(pin_block *block, int lane, wide3 force, wide3 torque_a, wide3 torque_b, twist *a,
                            twist *b)
{
    a->linear = add(a->linear, mul(get3(block->inverse_mass_a, lane), force));
    b->linear = sub(b->linear, mul(get3(block->inverse_mass_b, lane), force));
    a->angular = add(a->angular, apply(get6(block->inverse_inertia_a, lane), torque_a));
    b->angular = sub(b->angular, apply(get6(block->inverse_inertia_b, lane), torque_b));
}

// The velocity of a's anchor over b's.
INLINE wide3 slip_of(pin_block *block, int lane, twist a, twist b)
{
    return sub(add(a.linear, cross(a.angular, get3(block->anchor_a, lane))),
               add(b.linear, cross(b.angular, get3(block->anchor_b, lane))));
}

// Everything that the joint applies to a, from the impulses of its parts.
INLINE twist total_impulse(joint_block *block, int lane)
{
    const sn_block *head = &block->base.head;
    twist total = {get3(block->base.pin, lane), zero3()};
    if (head->features & SN_JOINT_HAS_LOCK)
        total.angular = get3(block->lock, lane);
    if (head->features & SN_JOINT_HAS_MUSCLE)
        total.angular = add(total.angular, get3(block->spring, lane));
    if (head->features & SN_JOINT_HAS_FRICTION)
        total.angular = add(total.angular, get3(block->friction, lane));
    if (head->features & SN_JOINT_HAS_SWING)
        total.angular =
            add_scaled(total.angular, get3(block->swing_axis, lane), get(block->swing_impulse, lane));
    if ((head->features & SN_JOINT_HAS_AXIS) && has_linear_axis(head))
        total.linear = add_scaled(total.linear, get3(block->axis, lane), axis_impulse(block, lane));
    else if (head->features & SN_JOINT_HAS_AXIS)
        total.angular = add_scaled(total.angular, get3(block->axis, lane), axis_impulse(block, lane));
    return total;
}

INLINE symmetric pin_response(pin_block *block, int lane, wide3 g[3])
{
    wide3 of_b[3], linear = add(get3(block->inverse_mass_a, lane), get3(block->inverse_mass_b, lane));
    symmetric a = anchor_response(get6(block->inverse_inertia_a, lane), get3(block->anchor_a, lane), g);
    symmetric k =
        sum_of(a, anchor_response(get6(block->inverse_inertia_b, lane), get3(block->anchor_b, lane), of_b));
    g[0] = add(g[0], of_b[0]);
    g[1] = add(g[1], of_b[1]);
    g[2] = add(g[2], of_b[2]);
    return (symmetric){k.xx + linear.x, k.yy + linear.y, k.zz + linear.z, k.xy, k.xz, k.yz};
}

INLINE void place_anchors(pin_block *block, int lane, sn_wide_quat turn_a, sn_wide_quat turn_b)
{
    wide3 anchor_a = sn_wide_quat_rotate(turn_a, get3(block->first_anchor_a, lane));
    wide3 anchor_b = sn_wide_quat_rotate(turn_b, get3(block->first_anchor_b, lane));
    wide3 shift = sub(first3(gather(block->head.a + lane, OF_BODY(shift))),
                      first3(gather(block->head.b + lane, OF_BODY(shift))));
    put3(block->anchor_a, lane, anchor_a);
    put3(block->anchor_b, lane, anchor_b);
    put3(block->gap, lane, add(add(get3(block->center_offset, lane), sub(anchor_a, anchor_b)), shift));
}

INLINE void factor_ball(pin_block *block, int lane)
{
    wide3 g[3];
    symmetric k = pin_response(block, lane, g);
    put6(block->pin_factors, lane, factor(k, SINGULAR * trace(k)));
}

// For all but plain ball joints: works out the rows for where the bodies are now, and what is owed to them.
// The first time, that is everything.
void SN_WIDE_NAME(sn_place_joints)(joint_block *block, int lane, bool is_first);
// balls.wide.c: the passes over a block of plain ball joints.
void SN_WIDE_NAME(sn_warm_start_balls)(pin_block *block);
void SN_WIDE_NAME(sn_solve_balls)(pin_block *block, sn_softness soft, bool is_owing);
void SN_WIDE_NAME(sn_relax_balls)(pin_block *block);

void SN_WIDE_NAME(sn_prepare_joints)(const sn_solver *solver, sn_block *const *blocks, int begin, int end);
void SN_WIDE_NAME(sn_store_joints)(const sn_solver *solver, sn_block *const *blocks, int begin, int end);
