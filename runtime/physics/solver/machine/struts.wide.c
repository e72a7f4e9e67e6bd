// Eliminates a node that hangs on one other by a wheel joint or a slider, as pins.wide.c does for a point.
//
// Its velocity at the anchor is its parent's, plus the holds' aims, plus S q, where the columns of S are the
// slide and the spin that the joint leaves free. So the pivot is D = S' I S + K, of 2 by 2, for the node's
// inertia I and the rows' slopes K. The parent feels the inertia I - I S inverse(D) S' I. A slider's free
// spin is zero, and drops out.
#include "physics/solver/machine/pins.h"

// D is L D L', and the rest is in the coordinates that this makes independent.
typedef struct strut_factors {
    spatial momenta[2]; // I S
    real inverse_d[2], l;
    real reduced[2]; // the right-hand side, over D
} strut_factors;

_Static_assert(sizeof(strut_factors) <= sizeof(block), "they are kept in the link's block");

INLINE real power(spatial momentum, spatial velocity)
{
    return inner(momentum.linear, velocity.linear) + inner(momentum.angular, velocity.angular);
}

INLINE spatial less_scaled(spatial a, spatial b, real by)
{
    return (spatial){minus(a.linear, times(b.linear, by)), minus(a.angular, times(b.angular, by))};
}

INLINE real3 free_axis(const pin *at, sn_part part, int lane)
{
    return load3(at->link->holds[part].free_axis, lane);
}

// Takes out the inertia of one free coordinate.
INLINE void release(inertia *m, spatial momentum, real inverse_d)
{
    real3 linear = times(momentum.linear, inverse_d), angular = times(momentum.angular, inverse_d);
    EACH (j, 0, 3) {
        m->linear[j] = minus(m->linear[j], times(momentum.linear, component(linear, j)));
        m->coupling[j] = minus(m->coupling[j], times(momentum.linear, component(angular, j)));
        m->angular[j] = minus(m->angular[j], times(momentum.angular, component(angular, j)));
    }
}

void SN_WIDE_NAME(sn_factor_strut)(const slice *self, int node)
{
    pin at = pin_of(self, node);
    strut_factors *f = at.factors;
    int lane = self->lane;
    real slide_slope = sn_wide_double_splat(0), spin_slope = slide_slope;
    EACH_ROW (row, at.link) {
        if (!(row->acting & self->half))
            continue;
        real along = inner(load3(row->direction, lane), free_axis(&at, row->part, lane));
        if (row->part == SN_LINEAR)
            slide_slope += load(row->slope, lane) * along * along;
        else
            spin_slope += load(row->slope, lane) * along * along;
    }
    inertia m = inertia_at_anchor(&at);
    real3 slide = free_axis(&at, SN_LINEAR, lane), spin = free_axis(&at, SN_ANGULAR, lane);
    spatial sliding = {inner_with_each(m.linear, slide), inner_with_each(m.coupling, slide)},
            spinning = {combine(m.coupling, spin), inner_with_each(m.angular, spin)};
    // No pivot can be below the body's own mass or least moment, except by rounding.
    sn_node *body = &self->batch->nodes[node];
    real coupling = inner(sliding.angular, spin);
    f->inverse_d[0] =
        1.0 / sn_wide_double_max(inner(sliding.linear, slide) + slide_slope, 0.5 * load(body->mass, lane));
    f->l = coupling * f->inverse_d[0];
    f->inverse_d[1] = 1.0 / sn_wide_double_max(inner(spinning.angular, spin) + spin_slope - f->l * coupling,
                                               0.5 * least_moment(body, lane));
    f->momenta[0] = sliding;
    f->momenta[1] = less_scaled(spinning, sliding, f->l);
    EACH (i, 0, 2)
        release(&m, f->momenta[i], f->inverse_d[i]);
    add_to_parent(&at, m);
}

// The impulse at the anchor with which the node's centre would have this velocity.
INLINE spatial impulse_for(const pin *at, real3 velocity, real3 spin)
{
    real3 coupling[3] = {column_of(at->own, 0, 3), column_of(at->own, 0, 4), column_of(at->own, 0, 5)},
          angular[3] = {column_of(at->own, 3, 3), column_of(at->own, 3, 4), column_of(at->own, 3, 5)};
    real3 force =
        minus(plus(momentum_of(at->own, 0, velocity), combine(coupling, spin)), values_of(at->own, 0));
    real3 torque =
        minus(plus(momentum_of(at->own, 3, velocity), inner_with_each(angular, spin)), values_of(at->own, 3));
    return (spatial){force, plus(torque, outer(force, at->lever))};
}

void SN_WIDE_NAME(sn_pass_up_strut)(const slice *self, int node)
{
    pin at = pin_of(self, node);
    strut_factors *f = at.factors;
    int lane = self->lane;
    real push = sn_wide_double_splat(0), turn = push;
    EACH_ROW (row, at.link) {
        if (!(row->acting & self->half))
            continue;
        real3 direction = load3(row->direction, lane);
        real impulse = row_impulse(row, lane, inner(direction, load3(at.link->holds[row->part].aim, lane)));
        if (self->batch->is_relaxing)
            impulse -= load(row->memory, lane);
        impulse *= inner(direction, free_axis(&at, row->part, lane));
        if (row->part == SN_LINEAR)
            push += impulse;
        else
            turn += impulse;
    }
    real3 spin = aim_of(&at, SN_ANGULAR, lane);
    spatial needed = impulse_for(&at, plus(aim_of(&at, SN_LINEAR, lane), outer(at.lever, spin)), spin);
    push = at.sign * push - inner(needed.linear, free_axis(&at, SN_LINEAR, lane));
    turn = at.sign * turn - inner(needed.angular, free_axis(&at, SN_ANGULAR, lane));
    f->reduced[0] = push * f->inverse_d[0];
    f->reduced[1] = (turn - f->l * push) * f->inverse_d[1];
    EACH (i, 0, 2)
        needed = less_scaled(needed, f->momenta[i], -f->reduced[i]);
    real values[6];
    about_center(needed, at.parent_lever, values);
    EACH (i, 0, 6)
        at.parent->values[i] -= values[i];
}

void SN_WIDE_NAME(sn_pass_down_strut)(const slice *self, int node)
{
    pin at = pin_of(self, node);
    const strut_factors *f = at.factors;
    int lane = self->lane;
    spatial parent = {.angular = values_of(at.parent, 3)};
    parent.linear = plus(values_of(at.parent, 0), outer(parent.angular, at.parent_lever));
    real turning = f->reduced[1] - power(f->momenta[1], parent) * f->inverse_d[1],
         sliding = f->reduced[0] - power(f->momenta[0], parent) * f->inverse_d[0] - f->l * turning;
    spatial relative = {
        plus(aim_of(&at, SN_LINEAR, lane), times(free_axis(&at, SN_LINEAR, lane), sliding)),
        plus(aim_of(&at, SN_ANGULAR, lane), times(free_axis(&at, SN_ANGULAR, lane), turning))};
    real3 spin = plus(parent.angular, relative.angular),
          velocity = plus(plus(parent.linear, relative.linear), outer(at.lever, spin));
    spatial impulse = impulse_for(&at, velocity, spin);
    store_velocity(self, node, velocity, spin);

    // The rows give what is along the free axes, and the holds the rest.
    real sign = sn_wide_double_splat(at.sign);
    EACH (part, 0, 2) {
        real3 axis = free_axis(&at, part, lane), total = part_of(impulse, part);
        store3(at.link->holds[part].impulse, lane,
               times(minus(total, times(axis, inner(axis, total))), sign));
    }
    store_impulses(self, at.link, 2, (spatial){times(relative.linear, sign), times(relative.angular, sign)});
}
