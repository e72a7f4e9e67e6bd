// Finds how much of a Newton step to take. See machine.h.
//
// Along the step, the function that the velocities minimise has the slope
//
//     (t - 1) * curvature + the sum over the terms of (impulse as it was modelled - true impulse) * change of
//     speed
//
// at the fraction t. That slope only rises, so bisection finds where it passes zero.
#include "physics/solver/machine/kernels.h"

#include <string.h>

enum { BISECTIONS = 10 };

void SN_WIDE_NAME(sn_remember_iterate)(sn_batch *batch)
{
    EACH_NODE (node, batch)
        memcpy(node->last_solved, node->solved, sizeof node->solved);
    EACH_LINK (link, batch) {
        memcpy(link->last_motion, link->motion, sizeof link->motion);
        for (int part = 0; part < 2; part++)
            memcpy(link->holds[part].last_impulse, link->holds[part].impulse, sizeof(sn_lane_vec3s));
        EACH_ROW (row, link) {
            memcpy(row->last_demand, row->demand, sizeof row->demand);
            memcpy(row->last_impulse, row->impulse, sizeof row->impulse);
        }
        EACH_BUNDLE (bundle, link) {
            memcpy(bundle->last_demand, bundle->demand, sizeof bundle->demand);
            memcpy(bundle->last_impulse, bundle->impulse, sizeof bundle->impulse);
        }
    }
}

// Exact at both ends.
INLINE sn_wide between(const float *from, const float *to, int lane, sn_wide t)
{
    return get(from, lane) * (1.0f - t) + get(to, lane) * t;
}

INLINE wide3 between3(sn_lane_floats *from, sn_lane_floats *to, int lane, sn_wide t)
{
    return (wide3){between(from[0], to[0], lane, t), between(from[1], to[1], lane, t),
                   between(from[2], to[2], lane, t)};
}

INLINE wide3 change_of(sn_lane_floats *from, sn_lane_floats *to, int lane)
{
    return sub(get3(to, lane), get3(from, lane));
}

// The speed of a stiff row changes by less than a float shows, so it is read from the demand.
INLINE sn_wide change_of_speed(sn_row *row, int lane)
{
    return (get(row->last_demand, lane) - get(row->demand, lane)) *
           inverse_or_zero(get(row->stiffness, lane), splat(0));
}

static sn_wide curvature_of_step(sn_batch *batch, int lane)
{
    sn_wide sum = splat(0);
    EACH_NODE (node, batch) {
        wide3 linear = change_of(node->last_solved[SN_LINEAR], node->solved[SN_LINEAR], lane),
              angular = change_of(node->last_solved[SN_ANGULAR], node->solved[SN_ANGULAR], lane);
        sum = sum + (get(node->mass, lane) * dot(linear, linear) +
                     dot(angular, apply(get6(node->inertia, lane), angular)));
    }
    EACH_LINK (link, batch) {
        for (sn_hold *hold = link->holds; hold < link->holds + 2; hold++) {
            wide3 change = change_of(hold->last_impulse, hold->impulse, lane);
            sum = sum + dot(change, change) * inverse_or_zero(get(hold->slope, lane), splat(0));
        }
        EACH_ROW (row, link)
            if (row->acting)
                sum = sum + get(row->slope, lane) * change_of_speed(row, lane) * change_of_speed(row, lane);
        EACH_BUNDLE (bundle, link) {
            wide3 change = change_of(link->last_motion[bundle->part], link->motion[bundle->part], lane);
            if (takes_part(batch, bundle->law))
                sum = sum + dot(change, apply(get6(bundle->slope, lane), change));
        }
    }
    return sum;
}

// The terms whose laws are not what was modelled, somewhere along the step. There are few.
typedef struct misfits {
    sn_row *rows;
    sn_bundle *bundles;
} misfits;

INLINE sn_wide error_of_row(sn_row *row, int lane, sn_wide demand)
{
    return sn_wide_select(sn_wide_greater(get(row->slope, lane), splat(0)), demand, get(row->base, lane)) -
           within_bounds(row, lane, demand);
}

// A piece is convex, so a term that is on it at both ends is on it between them.
static misfits list_misfits(sn_batch *batch, int lane, sn_mask is_searched)
{
    misfits found = {0};
    EACH_LINK (link, batch) {
        EACH_ROW (row, link) {
            if (!takes_part(batch, row->law))
                continue;
            sn_wide error = sn_wide_abs(error_of_row(row, lane, get(row->last_demand, lane))) +
                            sn_wide_abs(error_of_row(row, lane, get(row->demand, lane)));
            sn_mask is_off = sn_wide_greater(error, splat(0));
            if (!sn_mask_bits(sn_mask_and(is_searched, is_off)))
                continue;
            put(row->weight, lane, sn_wide_select(is_off, change_of_speed(row, lane), splat(0)));
            row->next_misfit = found.rows;
            found.rows = row;
        }
        EACH_BUNDLE (bundle, link) {
            if (!takes_part(batch, bundle->law))
                continue;
            sn_wide most = sn_wide_max(length_of(get3(bundle->last_demand, lane)),
                                       length_of(get3(bundle->demand, lane)));
            sn_mask is_off = sn_mask_or(sn_wide_greater(get(bundle->is_at_bound, lane), splat(0)),
                                        sn_wide_greater(most, get(bundle->bound, lane)));
            if (!sn_mask_bits(sn_mask_and(is_searched, is_off)))
                continue;
            wide3 change = sn_wide_vec3_select(
                is_off, change_of(link->last_motion[bundle->part], link->motion[bundle->part], lane),
                zero3());
            sn_wide at_end = dot(get3(bundle->impulse, lane), change);
            put3(bundle->weight, lane, change);
            put(bundle->modelled[0], lane, at_end + dot(change, apply(get6(bundle->slope, lane), change)));
            put(bundle->modelled[1], lane, at_end);
            bundle->next_misfit = found.bundles;
            found.bundles = bundle;
        }
    }
    return found;
}

static sn_wide error_of_model(misfits terms, int lane, sn_wide t)
{
    sn_wide sum = splat(0);
    for (sn_row *row = terms.rows; row; row = row->next_misfit)
        sum = sum + error_of_row(row, lane, between(row->last_demand, row->demand, lane, t)) *
                        get(row->weight, lane);
    for (sn_bundle *bundle = terms.bundles; bundle; bundle = bundle->next_misfit) {
        wide3 demand = between3(bundle->last_demand, bundle->demand, lane, t);
        sum = sum + (between(bundle->modelled[0], bundle->modelled[1], lane, t) -
                     dot(within_bound(bundle, lane, demand), get3(bundle->weight, lane)));
    }
    return sum;
}

INLINE void go_back(sn_lane_floats *from, sn_lane_floats *to, int count, int lane, sn_wide t)
{
    for (int i = 0; i < count; i++)
        put(to[i], lane, between(from[i], to[i], lane, t));
}

// A stiff row is between its bounds for far less of the step than bisection can resolve. One that meets a
// bound between `t` and `beyond` is what stopped the step, and is put just inside.
INLINE void stop_row(sn_row *row, int lane, sn_wide t, sn_wide beyond)
{
    sn_wide demand = between(row->last_demand, row->demand, lane, t), held = within_bounds(row, lane, demand);
    sn_wide further = between(row->last_demand, row->demand, lane, beyond);
    sn_mask was_inside = sn_wide_equal(held, demand),
            stays = sn_wide_equal(held, within_bounds(row, lane, further));
    put(row->demand, lane, sn_wide_select(was_inside, further, sn_wide_select(stays, demand, held)));
    go_back(&row->last_impulse, &row->impulse, 1, lane, t);
}

static void stop_at(sn_batch *batch, int lane, sn_wide t, sn_wide beyond)
{
    EACH_NODE (node, batch)
        for (int part = 0; part < 2; part++)
            go_back(node->last_solved[part], node->solved[part], 3, lane, t);
    EACH_LINK (link, batch) {
        for (int part = 0; part < 2; part++) {
            go_back(link->last_motion[part], link->motion[part], 3, lane, t);
            go_back(link->holds[part].last_impulse, link->holds[part].impulse, 3, lane, t);
        }
        EACH_ROW (row, link)
            if (takes_part(batch, row->law))
                stop_row(row, lane, t, beyond);
        EACH_BUNDLE (bundle, link) {
            if (!takes_part(batch, bundle->law))
                continue;
            go_back(bundle->last_demand, bundle->demand, 3, lane, t);
            go_back(bundle->last_impulse, bundle->impulse, 3, lane, t);
        }
    }
}

void SN_WIDE_NAME(sn_search_line)(sn_batch *batch, unsigned lanes)
{
    sn_lane_floats starts;
    for (int lane = 0; lane < SN_LANES; lane++)
        starts[lane] = lanes >> lane & 1 ? 0 : 1;
    EACH_MACHINE (lane, batch) {
        sn_wide low = get(starts, lane), high = splat(1);
        if (!sn_mask_bits(sn_wide_less(low, high)))
            continue;
        misfits terms = list_misfits(batch, lane, sn_wide_less(low, high));
        low = sn_wide_select(sn_wide_greater(error_of_model(terms, lane, high), splat(0)), low, high);
        if (!sn_mask_bits(sn_wide_less(low, high)))
            continue;
        sn_wide curvature = curvature_of_step(batch, lane);
        for (int i = 0; i < BISECTIONS; i++) {
            sn_wide t = 0.5f * (low + high);
            sn_mask is_past =
                sn_wide_greater((t - 1.0f) * curvature + error_of_model(terms, lane, t), splat(0));
            low = sn_wide_select(is_past, low, t);
            high = sn_wide_select(is_past, t, high);
        }
        stop_at(batch, lane, low, high);
    }
}
