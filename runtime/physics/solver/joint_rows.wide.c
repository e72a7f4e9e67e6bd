// From where the bodies are to a joint's errors, axes and masses. See joints.h.
#include "physics/solver/joints.h"

// What is added to a diagonal, as a fraction of the trace, so that rounding cannot make a mass negative.
INLINE float slack(const joint_block *block)
{
    return block->base.head.features & SN_JOINT_MAY_JAM ? 3e-4f : 2 * SINGULAR;
}

// The same matrix across a unit axis, with the axis itself cut loose from the other two.
INLINE symmetric across(symmetric m, wide3 axis)
{
    wide3 image = apply(m, axis), v = sub_scaled(image, axis, 0.5f * (dot(axis, image) + trace(m)));
    return (symmetric){m.xx - 2.0f * v.x * axis.x,         m.yy - 2.0f * v.y * axis.y,
                       m.zz - 2.0f * v.z * axis.z,         m.xy - v.x * axis.y - v.y * axis.x,
                       m.xz - v.x * axis.z - v.z * axis.x, m.yz - v.y * axis.z - v.z * axis.y};
}

// What acts on the twist lets go where that has no meaning.
INLINE wide3 place_twist(joint_block *block, int lane, const frames *now)
{
    wide3 axis = twist_axis(now);
    sn_mask holds = sn_wide_greater(dot(axis, axis), splat(0));
    float *impulses[] = {block->lower_impulse, block->upper_impulse, block->motor_impulse};
    for (int i = 0; i < 3; i++)
        put(impulses[i], lane, sn_wide_select(holds, get(impulses[i], lane), splat(0)));
    return axis;
}

INLINE void place_coordinate(joint_block *block, int lane, const frames *now)
{
    pin_block *base = &block->base;
    wide3 gap = get3(base->gap, lane), axis = now->z_b;
    put3(block->free_direction, lane, axis);
    if (is_type(&base->head, SN_JOINT_SLIDER)) {
        put(block->coordinate, lane, dot(gap, axis));
        put3(base->anchor_b, lane, add(get3(base->anchor_b, lane), gap));
        put3(base->gap, lane, reject(gap, axis));
        put3(base->pin, lane, reject(get3(base->pin, lane), axis));
    } else if (is_type(&base->head, SN_JOINT_DISTANCE)) {
        axis = normalize(gap);
        put(block->coordinate, lane, dot(gap, axis) - get(block->length, lane));
    } else if (base->head.features & SN_JOINT_HAS_AXIS) {
        sn_wide angle = twist_angle(now), last = get(block->coordinate, lane);
        if (has_three_free_axes(&base->head))
            axis = place_twist(block, lane, now);
        else
            angle = last + wrap_angle(angle - last);
        put(block->coordinate, lane, angle);
    }
    put3(block->axis, lane, axis);
}

INLINE void place_lock(joint_block *block, int lane, const frames *now, symmetric w, sn_wide least)
{
    if (is_type(&block->base.head, SN_JOINT_HINGE)) {
        put3(block->lock_error, lane, cross(now->z_b, now->z_a));
        put3(block->lock, lane, reject(get3(block->lock, lane), now->z_b));
        w = across(w, now->z_b);
    } else {
        put3(block->lock_error, lane, misalignment(now));
    }
    put6(block->lock_factors, lane, factor(w, least));
}

INLINE void place_axis(joint_block *block, int lane, symmetric k, symmetric inertia)
{
    wide3 axis = get3(block->axis, lane), force = zero3(), torque = zero3(), per_force, per_torque;
    if (has_linear_axis(&block->base.head)) {
        per_force = apply(k, axis);
        per_torque = apply_transposed(block->g, lane, axis);
        force = sub(axis, solve_pin(block, lane, per_force));
    } else {
        per_force = apply_columns(block->g, lane, axis);
        per_torque = apply(inertia, axis);
        force = sub(force, apply_columns(block->h, lane, axis));
        torque = axis;
    }
    if (block->base.head.features & SN_JOINT_HAS_LOCK) {
        wide3 spin = has_linear_axis(&block->base.head) ? apply_transposed(block->g, lane, force)
                                                        : apply(get6(block->w, lane), axis);
        wide3 excess = solve_lock(block, lane, spin);
        force = add(force, apply_columns(block->h, lane, excess));
        torque = sub(torque, excess);
    }
    put3(block->speed_per_force, lane, per_force);
    put3(block->speed_per_torque, lane, per_torque);
    put3(block->axis_force, lane, force);
    put3(block->axis_torque, lane, torque);
    sn_wide least = slack(block) * trace(has_linear_axis(&block->base.head) ? k : inertia);
    sn_wide lightness = sn_wide_max(dot(per_force, force) + dot(per_torque, torque), least);
    put(block->axis_inverse_mass, lane,
        sn_wide_select(sn_wide_greater(dot(axis, axis), splat(0)), lightness, splat(0)));
}

INLINE void place_muscle(joint_block *block, int lane, const frames *now, symmetric w, sn_wide least)
{
    wide3 error = turn_from_target(now, get4(block->target, lane));
    wide3 bias = sub(scale(error, get(block->spring_rate, lane)), get3(block->target_velocity, lane));
    put3(block->muscle_bias, lane, sn_wide_quat_rotate(now->b, bias));
    sn_wide s = get(block->spring_scale, lane), compliance = get(block->spring_compliance, lane);
    put6(block->muscle_factors, lane,
         factor((symmetric){w.xx * s + compliance, w.yy * s + compliance, w.zz * s + compliance, w.xy * s,
                            w.xz * s, w.yz * s},
                least));
}

INLINE void place_swing(joint_block *block, int lane, const frames *now)
{
    wide3 axis;
    put(block->swing_room, lane, get(block->swing_limit, lane) - swing_angle(now, &axis));
    put3(block->swing_axis, lane, axis);
}

// Returns W.
INLINE symmetric place_pin(joint_block *block, int lane, symmetric k, const wide3 g[3], symmetric inertia)
{
    const sn_block *head = &block->base.head;
    symmetric held = is_type(head, SN_JOINT_SLIDER) ? across(k, get3(block->free_direction, lane)) : k;
    put6(block->base.pin_factors, lane,
         factor(held, (is_type(head, SN_JOINT_DISTANCE) ? 2 : SINGULAR) * trace(k)));
    wide3 h[3];
    for (int i = 0; i < 3; i++) {
        h[i] = solve_pin(block, lane, g[i]);
        put3(block->g[i], lane, g[i]);
        put3(block->h[i], lane, h[i]);
    }
    sn_wide floor = slack(block) * trace(inertia);
    symmetric w = {inertia.xx - dot(g[0], h[0]) + floor, inertia.yy - dot(g[1], h[1]) + floor,
                   inertia.zz - dot(g[2], h[2]) + floor, inertia.xy - dot(g[0], h[1]),
                   inertia.xz - dot(g[0], h[2]),         inertia.yz - dot(g[1], h[2])};
    put6(block->w, lane, w);
    return w;
}

INLINE void place_rows(joint_block *block, int lane, sn_wide_quat turn_a, sn_wide_quat turn_b)
{
    unsigned features = block->base.head.features;
    frames now = frames_at(sn_wide_quat_mul(turn_a, get4(block->first_frame_a, lane)),
                           sn_wide_quat_mul(turn_b, get4(block->first_frame_b, lane)));
    place_coordinate(block, lane, &now);

    wide3 g[3];
    symmetric k = pin_response(&block->base, lane, g);
    if (features & SN_JOINT_MAY_JAM) {
        sn_wide give = slack(block) * trace(k);
        k = (symmetric){k.xx + give, k.yy + give, k.zz + give, k.xy, k.xz, k.yz};
    }
    symmetric inertia =
        sum_of(get6(block->base.inverse_inertia_a, lane), get6(block->base.inverse_inertia_b, lane));
    symmetric w = place_pin(block, lane, k, g, inertia);
    sn_wide least = SINGULAR * trace(inertia);
    if (features & SN_JOINT_HAS_LOCK)
        place_lock(block, lane, &now, w, least);
    if (features & SN_JOINT_HAS_AXIS)
        place_axis(block, lane, k, inertia);
    if (features & SN_JOINT_HAS_MUSCLE)
        place_muscle(block, lane, &now, w, least);
    if (features & SN_JOINT_HAS_FRICTION)
        put6(block->friction_factors, lane, factor(w, least));
    if (features & SN_JOINT_HAS_SWING)
        place_swing(block, lane, &now);
}

typedef struct applied {
    wide3 force, torque_a, torque_b;
} applied;

INLINE applied applied_by(joint_block *block, int lane)
{
    twist total = total_impulse(block, lane);
    return (applied){total.linear, add(cross(get3(block->base.anchor_a, lane), total.linear), total.angular),
                     add(cross(get3(block->base.anchor_b, lane), total.linear), total.angular)};
}

void SN_WIDE_NAME(sn_place_joints)(joint_block *block, int lane, bool is_first)
{
    pin_block *base = &block->base;
    applied before = is_first ? (applied){zero3(), zero3(), zero3()} : applied_by(block, lane);
    sn_wide_quat turn_a = gather(base->head.a + lane, OF_BODY(turn)),
                 turn_b = gather(base->head.b + lane, OF_BODY(turn));
    place_anchors(base, lane, turn_a, turn_b);
    place_rows(block, lane, turn_a, turn_b);
    applied after = applied_by(block, lane);
    put3(block->owed_force, lane, sub(after.force, before.force));
    put3(base->owed_torque_a, lane, sub(after.torque_a, before.torque_a));
    put3(base->owed_torque_b, lane, sub(after.torque_b, before.torque_b));
}
