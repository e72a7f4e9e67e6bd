// What both ways of eliminating a node that hangs on one other share. See pins.wide.c and struts.wide.c.
#pragma once

#include "physics/solver/machine/matrix.h"

// A symmetric matrix of 6 by 6, as the columns of three blocks.
typedef struct inertia {
    real3 linear[3], coupling[3], angular[3]; // the coupling is the momentum for each axis of spin
} inertia;

typedef struct pin {
    sn_machine_link *link;
    pivot *own, *parent;
    void *factors; // the link's block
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
                 &self->blocks[link->block],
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

INLINE inertia inertia_at_anchor(const pin *at)
{
    inertia m;
    EACH (j, 0, 3) {
        m.linear[j] = column_of(at->own, 0, j);
        m.coupling[j] = column_of(at->own, 0, 3 + j);
        m.angular[j] = column_of(at->own, 3, 3 + j);
    }
    move_inertia(&m, at->lever);
    return m;
}

// The inertia is about the anchor.
INLINE void add_to_parent(const pin *at, inertia m)
{
    m.linear[1].x = m.linear[0].y;
    m.linear[2].x = m.linear[0].z;
    m.linear[2].y = m.linear[1].z;
    move_inertia(&m, minus(nothing(), at->parent_lever));
    EACH (j, 0, 3) {
        EACH (i, 0, 3)
            at->parent->entries[AT(3 + j, i)] += component(m.coupling[j], i);
        EACH (i, j, 3) {
            at->parent->entries[AT(i, j)] += component(m.linear[j], i);
            at->parent->entries[AT(3 + i, 3 + j)] += component(m.angular[j], i);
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

// How much faster the node is to move than its parent, at the anchor.
INLINE real3 aim_of(const pin *at, sn_part part, int lane)
{
    return times(load3(at->link->holds[part].aim, lane), sn_wide_double_splat(at->sign));
}

INLINE void store_velocity(const slice *self, int node, real3 velocity, real3 spin)
{
    EACH (i, 0, 3) {
        self->pivots[node].values[i] = component(velocity, i);
        self->pivots[node].values[3 + i] = component(spin, i);
    }
    store3(self->batch->nodes[node].solved[SN_LINEAR], self->lane, velocity);
    store3(self->batch->nodes[node].solved[SN_ANGULAR], self->lane, spin);
}
