// Eliminates a node that hangs on one other by a point constraint, as most in a tree do.
//
// Seen from the anchor, the node's linear velocity is its parent's, so only its spin is unknown. That leaves
// a pivot of 3 by 3 in place of 6 by 6, and makes the constraint exact. It is a step of Featherstone's
// articulated-body algorithm, with the slopes of the joint's angular terms in place of its stiffness.
#include "physics/solver/machine/matrix.h"

// A symmetric matrix of 6 by 6, as the columns of three blocks.
typedef struct inertia {
    real3 linear[3], coupling[3], angular[3]; // the coupling is the momentum for each axis of spin
} inertia;

// The angular block plus the slopes is L D L'.
typedef struct pin_factors {
    real3 inverse_d;
    real l10, l20, l21;
    real3 coupling[3], slopes[3]; // inverse(L) times the transposed coupling, and times the slopes
    real3 reduced;                // the right-hand side, times inverse(L D)
} pin_factors;

_Static_assert(sizeof(pin_factors) <= sizeof(block), "they are kept in the link's block");

typedef struct pin {
    sn_machine_link *link;
    pivot *own, *parent;
    pin_factors *factors;
    real3 lever, parent_lever;
    double sign; // 1 if the node is the link's a
} pin;

INLINE pin pin_of(const slice *self, int node)
{
    sn_machine_link *link = self->batch->nodes[node].pin;
    int side = link->nodes[1] == node;
    return (pin){link,
                 &self->pivots[node],
                 &self->pivots[link->nodes[!side]],
                 (pin_factors *)&self->blocks[link->block],
                 load3(link->levers[side], self->lane),
                 load3(link->levers[!side], self->lane),
                 side ? -1 : 1};
}

INLINE real entry(const pivot *of, int i, int j)
{
    return of->entries[i > j ? AT(i, j) : AT(j, i)];
}

INLINE real3 column_of(const pivot *of, int first_row, int j)
{
    return (real3){entry(of, first_row, j), entry(of, first_row + 1, j), entry(of, first_row + 2, j)};
}

INLINE real3 values_of(const pivot *of, int first)
{
    return (real3){of->values[first], of->values[first + 1], of->values[first + 2]};
}

// A symmetric block, or the transpose of any, times a vector.
INLINE real3 inner_with_each(const real3 columns[3], real3 v)
{
    return (real3){inner(columns[0], v), inner(columns[1], v), inner(columns[2], v)};
}

INLINE real3 combine(const real3 columns[3], real3 v)
{
    return plus(plus(times(columns[0], v.x), times(columns[1], v.y)), times(columns[2], v.z));
}

INLINE real3 each_times(real3 a, real3 b)
{
    return (real3){a.x * b.x, a.y * b.y, a.z * b.z};
}

// The same inertia about a point that is `r` further on.
INLINE void move_inertia(inertia *m, real3 r)
{
    real3 before[3], after[3];
    EACH (j, 0, 3) {
        int next = (j + 1) % 3, last = (j + 2) % 3;
        before[j] = outer(m->coupling[j], r);
        m->coupling[j] = plus(m->coupling[j], minus(times(m->linear[next], component(r, last)),
                                                    times(m->linear[last], component(r, next))));
        after[j] = outer(m->coupling[j], r);
    }
    EACH (j, 0, 3)
        m->angular[j] = plus(m->angular[j], plus(after[j], row_of(before, j)));
}

INLINE real3 forward(const pin_factors *f, real3 v)
{
    real y = v.y - f->l10 * v.x;
    return (real3){v.x, y, v.z - f->l20 * v.x - f->l21 * y};
}

// No pivot can be below the body's least moment, except by rounding.
INLINE void factor_spin(pin_factors *f, const real3 m[3], real least)
{
    real d0 = 1.0 / sn_wide_double_max(m[0].x, least);
    f->l10 = m[0].y * d0;
    f->l20 = m[0].z * d0;
    real d1 = 1.0 / sn_wide_double_max(m[1].y - f->l10 * m[0].y, least), rest = m[1].z - f->l20 * m[0].y;
    f->l21 = rest * d1;
    f->inverse_d = (real3){d0, d1, 1.0 / sn_wide_double_max(m[2].z - f->l20 * m[0].z - f->l21 * rest, least)};
}

void SN_WIDE_NAME(sn_factor_pin)(const slice *self, int node)
{
    pin at = pin_of(self, node);
    slopes k;
    sum_slopes(self, at.link, false, &k);
    inertia m;
    EACH (j, 0, 3) {
        m.linear[j] = column_of(at.own, 0, j);
        m.coupling[j] = column_of(at.own, 0, 3 + j);
        m.angular[j] = column_of(at.own, 3, 3 + j);
    }
    move_inertia(&m, at.lever);
    EACH (j, 0, 3)
        m.angular[j] = plus(m.angular[j], k.parts[SN_ANGULAR][j]);
    pin_factors *f = at.factors;
    factor_spin(f, m.angular, least_moment(&self->batch->nodes[node], self->lane));
    EACH (j, 0, 3) {
        f->coupling[j] = forward(f, row_of(m.coupling, j));
        f->slopes[j] = forward(f, k.parts[SN_ANGULAR][j]);
    }
    EACH (j, 0, 3) {
        real3 sliding = each_times(f->coupling[j], f->inverse_d),
              turning = each_times(f->slopes[j], f->inverse_d);
        m.linear[j] = minus(m.linear[j], inner_with_each(f->coupling, sliding));
        m.coupling[j] = inner_with_each(f->coupling, turning);
        m.angular[j] = minus(k.parts[SN_ANGULAR][j], inner_with_each(f->slopes, turning));
    }
    m.linear[1].x = m.linear[0].y;
    m.linear[2].x = m.linear[0].z;
    m.linear[2].y = m.linear[1].z;
    move_inertia(&m, minus(nothing(), at.parent_lever));
    EACH (j, 0, 3) {
        EACH (i, 0, 3)
            at.parent->entries[AT(3 + j, i)] += component(m.coupling[j], i);
        EACH (i, j, 3) {
            at.parent->entries[AT(i, j)] += component(m.linear[j], i);
            at.parent->entries[AT(3 + i, 3 + j)] += component(m.angular[j], i);
        }
    }
}

// The momentum, about its centre, that a node's pivot takes a velocity to.
INLINE real3 momentum_of(const pivot *of, int first_row, real3 velocity)
{
    return (real3){inner(column_of(of, 0, first_row), velocity),
                   inner(column_of(of, 0, first_row + 1), velocity),
                   inner(column_of(of, 0, first_row + 2), velocity)};
}

// How much faster the node's anchor is to move than its parent's.
INLINE real3 slip_of(const pin *at, int lane)
{
    return times(load3(at->link->holds[SN_LINEAR].aim, lane), sn_wide_double_splat(at->sign));
}

void SN_WIDE_NAME(sn_pass_up_pin)(const slice *self, int node)
{
    pin at = pin_of(self, node);
    pin_factors *f = at.factors;
    real3 slip = slip_of(&at, self->lane);
    real3 torque = times(standing_impulse(self, at.link, false).angular, sn_wide_double_splat(at.sign));
    real3 linear = minus(values_of(at.own, 0), momentum_of(at.own, 0, slip));
    real3 angular = plus(minus(values_of(at.own, 3), momentum_of(at.own, 3, slip)), outer(linear, at.lever));
    f->reduced = each_times(forward(f, plus(angular, torque)), f->inverse_d);
    real values[6];
    about_center((spatial){minus(linear, inner_with_each(f->coupling, f->reduced)),
                           minus(inner_with_each(f->slopes, f->reduced), torque)},
                 at.parent_lever, values);
    EACH (i, 0, 6)
        at.parent->values[i] += values[i];
}

void SN_WIDE_NAME(sn_pass_down_pin)(const slice *self, int node)
{
    pin at = pin_of(self, node);
    const pin_factors *f = at.factors;
    real3 parent_spin = values_of(at.parent, 3),
          anchor = plus(values_of(at.parent, 0), outer(parent_spin, at.parent_lever));
    real3 spin =
        plus(f->reduced,
             each_times(minus(combine(f->slopes, parent_spin), combine(f->coupling, anchor)), f->inverse_d));
    spin.y -= f->l21 * spin.z;
    spin.x -= f->l10 * spin.y + f->l20 * spin.z;
    real3 velocity = plus(plus(anchor, slip_of(&at, self->lane)), outer(at.lever, spin));
    real3 coupling[3] = {column_of(at.own, 0, 3), column_of(at.own, 0, 4), column_of(at.own, 0, 5)};
    real3 pull = minus(plus(momentum_of(at.own, 0, velocity), combine(coupling, spin)), values_of(at.own, 0));
    EACH (i, 0, 3) {
        at.own->values[i] = component(velocity, i);
        at.own->values[3 + i] = component(spin, i);
    }
    store3(self->batch->nodes[node].solved[SN_LINEAR], self->lane, velocity);
    store3(self->batch->nodes[node].solved[SN_ANGULAR], self->lane, spin);

    real sign = sn_wide_double_splat(at.sign);
    sn_hold *hold = &at.link->holds[SN_LINEAR];
    store_impulses(self, at.link, true,
                   (spatial){load3(hold->aim, self->lane), times(minus(spin, parent_spin), sign)});
    store3(hold->impulse, self->lane, times(pull, sign));
}
