// The solver's passes over plain ball joints, of which most nets are made. See joints.h.
#include "physics/solver/joints.h"

SN_FETCHES void fetch_next(const pin_block *block, int lane, int part, int parts)
{
    fetch_ahead(&block->head, sizeof *block, lane, part, parts);
}

INLINE void push(pin_block *block, int lane, wide3 force, twist a, twist b)
{
    apply_to_bodies(block, lane, force, cross(get3(block->anchor_a, lane), force),
                    cross(get3(block->anchor_b, lane), force), &a, &b);
    scatter_velocity(block->head.a + lane, a);
    scatter_velocity(block->head.b + lane, b);
}

void SN_WIDE_NAME(sn_warm_start_balls)(pin_block *block)
{
    EACH_LANE (lane) {
        fetch_next(block, lane, 0, 2);
        twist a = gather_velocity(block->head.a + lane), b = gather_velocity(block->head.b + lane);
        fetch_next(block, lane, 1, 2);
        push(block, lane, get3(block->pin, lane), a, b);
    }
}

void SN_WIDE_NAME(sn_solve_balls)(pin_block *block, sn_softness soft, bool is_owing)
{
    EACH_LANE (lane) {
        fetch_next(block, lane, 0, 3);
        wide3 bias = bias_of(get3(block->gap, lane), splat(soft.rate), get(block->push_speed, lane));
        twist a = gather_velocity(block->head.a + lane), b = gather_velocity(block->head.b + lane);
        if (is_owing) {
            a.angular =
                add(a.angular, apply(get6(block->inverse_inertia_a, lane), get3(block->owed_torque_a, lane)));
            b.angular =
                sub(b.angular, apply(get6(block->inverse_inertia_b, lane), get3(block->owed_torque_b, lane)));
        }
        fetch_next(block, lane, 1, 3);
        wide3 excess = solve_by(get6(block->pin_factors, lane), add(slip_of(block, lane, a, b), bias));
        wide3 held = get3(block->pin, lane);
        wide3 force = sub(
            sub_scaled(scale(excess, splat(1 - soft.mass_scale)), held, splat(soft.impulse_scale)), excess);
        put3(block->pin, lane, add(held, force));
        fetch_next(block, lane, 2, 3);
        push(block, lane, force, a, b);
    }
}

INLINE void follow_bodies(pin_block *block, int lane)
{
    wide3 held = get3(block->pin, lane);
    wide3 before_a = cross(get3(block->anchor_a, lane), held),
          before_b = cross(get3(block->anchor_b, lane), held);
    place_anchors(block, lane, gather(block->head.a + lane, OF_BODY(turn)),
                  gather(block->head.b + lane, OF_BODY(turn)));
    put3(block->owed_torque_a, lane, sub(cross(get3(block->anchor_a, lane), held), before_a));
    put3(block->owed_torque_b, lane, sub(cross(get3(block->anchor_b, lane), held), before_b));
}

void SN_WIDE_NAME(sn_relax_balls)(pin_block *block)
{
    EACH_LANE (lane) {
        fetch_next(block, lane, 0, 4);
        follow_bodies(block, lane);
        fetch_next(block, lane, 1, 4);
        factor_ball(block, lane);
        fetch_next(block, lane, 2, 4);
        twist a = gather_velocity(block->head.a + lane), b = gather_velocity(block->head.b + lane);
        wide3 force = sub(zero3(), solve_by(get6(block->pin_factors, lane), slip_of(block, lane, a, b)));
        wide3 held = add(get3(block->pin, lane), force);
        put3(block->pin, lane, held);
        put3(block->pin_sum, lane, add(get3(block->pin_sum, lane), held));
        fetch_next(block, lane, 3, 4);
        push(block, lane, force, a, b);
    }
}
