// A batch's matrix in double precision, and what a link adds to it. See machine.h.
#pragma once

#include "physics/solver/machine/kernels.h"

typedef sn_wide_double real;

typedef struct real3 {
    real x, y, z;
} real3;

// The lower triangle, row by row. Once factored it is L, with the inverse of D on the diagonal.
typedef struct pivot {
    real entries[21];
    real values[6]; // the right-hand side, and then the solution
} pivot;

typedef struct block {
    real entries[6][6];
} block;

// SN_DOUBLE_WIDTH lanes of a batch.
typedef struct slice {
    const sn_batch *batch;
    int lane;
    pivot *pivots;
    block *blocks;
    unsigned half; // a bit for each lane of the half of the batch that it is in, so that all SIMD paths agree
} slice;

_Static_assert(sizeof(pivot) == SN_PIVOT_DOUBLES * sizeof(real) &&
                   sizeof(block) == SN_BLOCK_DOUBLES * sizeof(real),
               "the batch allocates the matrix by these sizes");

#define EACH(i, from, to) _Pragma("GCC unroll 6") for (int(i) = (from); (i) < (to); (i)++)
#define AT(row, column) ((row) * ((row) + 1) / 2 + (column))

INLINE real load(const float *from, int lane)
{
    return sn_wide_double_load(from + lane);
}
INLINE real3 load3(sn_lane_floats *from, int lane)
{
    return (real3){load(from[0], lane), load(from[1], lane), load(from[2], lane)};
}
// Adding zero turns -0 into 0, so that it cannot show which terms were skipped as empty.
INLINE void store(float *to, int lane, real value)
{
    sn_wide_double_store(to + lane, value + 0.0);
}
INLINE void store3(sn_lane_floats *to, int lane, real3 v)
{
    store(to[0], lane, v.x);
    store(to[1], lane, v.y);
    store(to[2], lane, v.z);
}
INLINE real3 plus(real3 a, real3 b)
{
    return (real3){a.x + b.x, a.y + b.y, a.z + b.z};
}
INLINE real3 minus(real3 a, real3 b)
{
    return (real3){a.x - b.x, a.y - b.y, a.z - b.z};
}
INLINE real3 times(real3 v, real s)
{
    return (real3){v.x * s, v.y * s, v.z * s};
}
INLINE real inner(real3 a, real3 b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}
INLINE real3 outer(real3 a, real3 b)
{
    return (real3){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}
INLINE real component(real3 v, int axis)
{
    return axis == 0 ? v.x : axis == 1 ? v.y : v.z;
}
INLINE real3 nothing(void)
{
    return (real3){sn_wide_double_splat(0), sn_wide_double_splat(0), sn_wide_double_splat(0)};
}

// A symmetric matrix's columns.
INLINE void load_columns(sn_lane_floats *from, int lane, real3 columns[3])
{
    real3 diagonal = load3(from, lane), others = load3(from + 3, lane);
    columns[0] = (real3){diagonal.x, others.x, others.y};
    columns[1] = (real3){others.x, diagonal.y, others.z};
    columns[2] = (real3){others.y, others.z, diagonal.z};
}

INLINE real least_moment(sn_node *node, int lane)
{
    real3 moments = load3(node->moments, lane);
    return sn_wide_double_min(moments.x, sn_wide_double_min(moments.y, moments.z));
}

// A velocity or an impulse at a point.
typedef struct spatial {
    real3 linear, angular;
} spatial;

INLINE real3 part_of(spatial s, sn_part part)
{
    return part == SN_LINEAR ? s.linear : s.angular;
}

// The slope of a hold, times a vector. Written so that a free axis is free exactly, whatever its length.
INLINE real3 apply_hold(sn_hold *hold, int lane, real3 v)
{
    if (hold->reach == SN_HOLDS_ACROSS) {
        real3 axis = load3(hold->free_axis, lane);
        v = minus(times(v, inner(axis, axis)), times(axis, inner(axis, v)));
    }
    return times(v, load(hold->slope, lane));
}

// What a link's slopes add up to: its impulse for each unit of motion.
typedef struct slopes {
    real3 parts[2][3];
    real3 coupling[3]; // the force for each axis of spin
} slopes;

INLINE void add_square(real3 columns[3], real3 direction, real slope)
{
    real3 scaled = times(direction, slope);
    EACH (i, 0, 3)
        columns[i] = plus(columns[i], times(scaled, component(direction, i)));
}

INLINE void sum_slopes(const slice *self, sn_machine_link *link, bool is_coupled, slopes *sum)
{
    int lane = self->lane;
    real zero = sn_wide_double_splat(0);
    EACH (i, 0, 3)
        sum->coupling[i] = nothing();
    EACH (part, 0, 2) {
        sn_hold *hold = &link->holds[part];
        real slope = load(hold->slope, lane);
        real3 *columns = sum->parts[part], axis = load3(hold->free_axis, lane);
        real diagonal = slope;
        if (hold->reach == SN_HOLDS_ACROSS)
            diagonal *= inner(axis, axis);
        columns[0] = (real3){diagonal, zero, zero};
        columns[1] = (real3){zero, diagonal, zero};
        columns[2] = (real3){zero, zero, diagonal};
        if (hold->reach == SN_HOLDS_ACROSS)
            add_square(columns, axis, -slope);
    }
    EACH_ROW (row, link) {
        if (!(row->acting & self->half))
            continue;
        real3 direction = load3(row->direction, lane);
        real slope = load(row->slope, lane);
        if (row->part == SN_LINEAR)
            add_square(sum->parts[SN_LINEAR], direction, slope);
        else
            add_square(sum->parts[SN_ANGULAR], direction, slope);
        if (!is_coupled || !row->has_lever)
            continue;
        real3 lever = load3(row->lever, lane);
        add_square(sum->parts[SN_ANGULAR], lever, slope);
        EACH (i, 0, 3)
            sum->coupling[i] = plus(sum->coupling[i], times(direction, slope * component(lever, i)));
    }
    EACH_BUNDLE (bundle, link) {
        if (!takes_part(self->batch, bundle->law))
            continue;
        real3 columns[3];
        load_columns(bundle->slope, lane, columns);
        EACH (part, 0, 2)
            if (bundle->part == (sn_part)part)
                EACH (i, 0, 3)
                    sum->parts[part][i] = plus(sum->parts[part][i], columns[i]);
    }
}

INLINE real3 row_of(const real3 columns[3], int i)
{
    return (real3){component(columns[0], i), component(columns[1], i), component(columns[2], i)};
}

// J' times an impulse at the anchor.
INLINE void about_center(spatial impulse, real3 lever, real values[6])
{
    real3 torque = plus(impulse.angular, outer(lever, impulse.linear));
    EACH (i, 0, 3) {
        values[i] = component(impulse.linear, i);
        values[3 + i] = component(torque, i);
    }
}

INLINE void add_to_part(spatial *sum, sn_part part, real3 v)
{
    if (part == SN_LINEAR)
        sum->linear = plus(sum->linear, v);
    else
        sum->angular = plus(sum->angular, v);
}

INLINE real speed_of(sn_row *row, int lane, spatial motion)
{
    real speed = inner(load3(row->direction, lane), part_of(motion, row->part));
    if (row->has_lever)
        speed += inner(load3(row->lever, lane), motion.angular);
    return speed;
}

INLINE real row_impulse(sn_row *row, int lane, real speed)
{
    return load(row->base, lane) + load(row->slope, lane) * (load(row->target, lane) - speed);
}

INLINE real3 bundle_impulse(sn_bundle *bundle, int lane, spatial motion)
{
    real3 columns[3], miss = minus(load3(bundle->aim, lane), part_of(motion, bundle->part));
    load_columns(bundle->slope, lane, columns);
    return plus(load3(bundle->base, lane),
                (real3){inner(columns[0], miss), inner(columns[1], miss), inner(columns[2], miss)});
}

INLINE real3 hold_impulse(sn_hold *hold, int lane, real3 motion)
{
    return apply_hold(hold, lane, minus(load3(hold->aim, lane), motion));
}

INLINE spatial load_spatial(sn_lane_vec3s *from, int lane)
{
    return (spatial){load3(from[SN_LINEAR], lane), load3(from[SN_ANGULAR], lane)};
}

// What the link would add to a's momentum if the nodes stood still.
INLINE spatial standing_impulse(const slice *self, sn_machine_link *link, bool drifts)
{
    int lane = self->lane;
    spatial drift = drifts ? load_spatial(link->drift, lane) : (spatial){nothing(), nothing()};
    bool is_relaxing = self->batch->is_relaxing;
    spatial sum = {nothing(), nothing()};
    EACH (part, 0, 2)
        if (link->holds[part].reach != SN_HOLDS_NOTHING)
            add_to_part(&sum, part, hold_impulse(&link->holds[part], lane, part_of(drift, part)));
    EACH_ROW (row, link) {
        if (!(row->acting & self->half))
            continue;
        real impulse = row_impulse(row, lane, drifts ? speed_of(row, lane, drift) : sn_wide_double_splat(0));
        if (is_relaxing)
            impulse -= load(row->memory, lane);
        add_to_part(&sum, row->part, times(load3(row->direction, lane), impulse));
        if (row->has_lever)
            sum.angular = plus(sum.angular, times(load3(row->lever, lane), impulse));
    }
    EACH_BUNDLE (bundle, link) {
        if (!takes_part(self->batch, bundle->law))
            continue;
        real3 impulse = bundle_impulse(bundle, lane, drift);
        add_to_part(&sum, bundle->part, is_relaxing ? minus(impulse, load3(bundle->memory, lane)) : impulse);
    }
    return sum;
}

// The link's motion, and what each of its terms gives at that. The first `exact_holds` are left to the
// caller.
INLINE void store_impulses(const slice *self, sn_machine_link *link, int exact_holds, spatial motion)
{
    int lane = self->lane;
    EACH (part, 0, 2) {
        sn_hold *hold = &link->holds[part];
        store3(link->motion[part], lane, part_of(motion, part));
        if (hold->reach != SN_HOLDS_NOTHING && part >= exact_holds)
            store3(hold->impulse, lane, hold_impulse(hold, lane, part_of(motion, part)));
    }
    EACH_ROW (row, link) {
        if (!row->acting)
            continue;
        real miss = load(row->target, lane) - speed_of(row, lane, motion);
        store(row->demand, lane, load(row->memory, lane) + load(row->stiffness, lane) * miss);
        store(row->impulse, lane, load(row->base, lane) + load(row->slope, lane) * miss);
    }
    EACH_BUNDLE (bundle, link)
        if (takes_part(self->batch, bundle->law))
            store3(bundle->impulse, lane, bundle_impulse(bundle, lane, motion));
}

// pins.wide.c and struts.wide.c: these take the place of a node's part in factoring and in the two
// substitutions.
void SN_WIDE_NAME(sn_factor_pin)(const slice *self, int node);
void SN_WIDE_NAME(sn_pass_up_pin)(const slice *self, int node);
void SN_WIDE_NAME(sn_pass_down_pin)(const slice *self, int node);
void SN_WIDE_NAME(sn_factor_strut)(const slice *self, int node);
void SN_WIDE_NAME(sn_pass_up_strut)(const slice *self, int node);
void SN_WIDE_NAME(sn_pass_down_strut)(const slice *self, int node);
