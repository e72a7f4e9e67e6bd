// Eliminates a node that hangs on one other by a point constraint, as most in a tree do.
//
// Seen from the anchor, the node's linear velocity is its parent's, so only its spin is unknown. That leaves
// a pivot of 3 by 3 in place of 6 by 6, and makes the constraint exact. It is a step of Featherstone's
// articulated-body algorithm, with the slopes of the joint's angular terms in place of its stiffness.
#include "physics/solver/machine/pins.h"

// The angular block plus the slopes is L D L'.
typedef struct pin_factors {
    real3 inverse_d;
    real l10, l20, l21;
    real3 coupling[3], slopes[3]; // inverse(L) times the transposed coupling, and times the slopes
    real3 reduced;                // the right-hand side, times inverse(L D)
} pin_factors;

_Static_assert(sizeof(pin_factors) <= sizeof(block), "they are kept in the link's block");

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

// As inertia_at_anchor, without the terms that are zero for one body about its centre.
INLINE inertia leaf_inertia(const pin *at, sn_node *leaf, int lane)
{
    real mass = load(leaf->mass, lane), zero = sn_wide_double_splat(0);
    real3 r = at->lever, moment = times(r, mass), squares = each_times(moment, r), own[3];
    load_columns(leaf->inertia, lane, own);
    return (inertia){
        {{mass, zero, zero}, {zero, mass, zero}, {zero, zero, mass}},
        {{zero, moment.z, -moment.y}, {-moment.z, zero, moment.x}, {moment.y, -moment.x, zero}},
        {{own[0].x + (squares.z + squares.y), own[0].y - moment.y * r.x, own[0].z - moment.z * r.x},
         {own[1].x - moment.x * r.y, own[1].y + (squares.x + squares.z), own[1].z - moment.z * r.y},
         {own[2].x - moment.x * r.z, own[2].y - moment.y * r.z, own[2].z + (squares.y + squares.x)}}};
}

INLINE void factor_pin(const slice *self, int node, bool is_leaf)
{
    pin at = pin_of(self, node);
    slopes k;
    sum_slopes(self, at.link, false, &k);
    inertia m = is_leaf ? leaf_inertia(&at, &self->batch->nodes[node], self->lane) : inertia_at_anchor(&at);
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
    add_to_parent(&at, m);
}

void SN_WIDE_NAME(sn_factor_pin)(const slice *self, int node)
{
    if (self->batch->nodes[node].is_leaf)
        factor_pin(self, node, true);
    else
        factor_pin(self, node, false);
}

// The momentum, about its centre, that the node would have at this velocity with no spin.
INLINE spatial momentum_at(const slice *self, int node, real3 velocity)
{
    if (self->batch->nodes[node].is_leaf)
        return (spatial){times(velocity, load(self->batch->nodes[node].mass, self->lane)), nothing()};
    return (spatial){momentum_of(&self->pivots[node], 0, velocity),
                     momentum_of(&self->pivots[node], 3, velocity)};
}

void SN_WIDE_NAME(sn_pass_up_pin)(const slice *self, int node)
{
    pin at = pin_of(self, node);
    pin_factors *f = at.factors;
    spatial slip = momentum_at(self, node, aim_of(&at, SN_LINEAR, self->lane));
    real3 torque = times(standing_impulse(self, at.link, false).angular, sn_wide_double_splat(at.sign));
    real3 linear = minus(values_of(at.own, 0), slip.linear);
    real3 angular = plus(minus(values_of(at.own, 3), slip.angular), outer(linear, at.lever));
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
    real3 velocity = plus(plus(anchor, aim_of(&at, SN_LINEAR, self->lane)), outer(at.lever, spin));
    real3 momentum = momentum_at(self, node, velocity).linear;
    if (!self->batch->nodes[node].is_leaf) {
        real3 coupling[3] = {column_of(at.own, 0, 3), column_of(at.own, 0, 4), column_of(at.own, 0, 5)};
        momentum = plus(momentum, combine(coupling, spin));
    }
    real3 pull = minus(momentum, values_of(at.own, 0));
    store_velocity(self, node, velocity, spin);

    real sign = sn_wide_double_splat(at.sign);
    sn_hold *hold = &at.link->holds[SN_LINEAR];
    store_impulses(self, at.link, 1,
                   (spatial){load3(hold->aim, self->lane), times(minus(spin, parent_spin), sign)});
    store3(hold->impulse, self->lane, times(pull, sign));
}
