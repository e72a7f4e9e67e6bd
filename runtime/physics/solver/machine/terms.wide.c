// Finds the linear piece of its law that each term is on. See machine.h.
#include "physics/solver/machine/kernels.h"

#define AT_BOUND 0.99f
#define SLACK 0.01f // of an impulse: an error that is not worth solving again for

void SN_WIDE_NAME(sn_set_drift)(sn_machine_link *link, int lane)
{
    for (int side = 0; side < 2 && link->drifts; side++) {
        if (link->nodes[side] >= 0)
            continue;
        twist fixed = gather_velocity((side ? link->head.b : link->head.a) + lane);
        sn_wide sign = splat(side ? -1 : 1);
        put3(link->drift[SN_LINEAR], lane,
             scale(add(fixed.linear, cross(fixed.angular, get3(link->levers[side], lane))), sign));
        put3(link->drift[SN_ANGULAR], lane, scale(fixed.angular, sign));
    }
}

void SN_WIDE_NAME(sn_measure_link)(sn_machine_link *link, int lane)
{
    twist a = gather_velocity(link->head.a + lane), b = gather_velocity(link->head.b + lane);
    put3(link->motion[SN_LINEAR], lane,
         sub(add(a.linear, cross(a.angular, get3(link->levers[0], lane))),
             add(b.linear, cross(b.angular, get3(link->levers[1], lane)))));
    put3(link->motion[SN_ANGULAR], lane, sub(a.angular, b.angular));
}

INLINE wide3 bundle_demand(sn_machine_link *link, sn_bundle *bundle, int lane)
{
    wide3 miss = sub(get3(bundle->target, lane), get3(link->motion[bundle->part], lane));
    return add(get3(bundle->memory, lane), apply(get6(bundle->stiffness, lane), miss));
}

// A motor starts from its last impulse, so that it holds a steady load with no slip (an augmented
// Lagrangian). When relaxing, every term starts from what it has given in this substep. A term that was
// between its bounds is taken to stay there: at such stiffness its speed says nothing.
void SN_WIDE_NAME(sn_guess_demands)(const sn_batch *batch, sn_machine_link *link, int lane)
{
    EACH_ROW (row, link) {
        if (!takes_part(batch, row->law))
            continue;
        sn_wide impulse = get(row->impulse, lane), held = within_bounds(row, lane, impulse);
        sn_wide memory = batch->is_relaxing ? impulse : row->law == SN_MOTOR ? held : splat(0);
        sn_mask was_inside = sn_mask_and(sn_wide_greater(impulse, get(row->least, lane)),
                                         sn_wide_less(impulse, get(row->most, lane)));
        sn_wide demand =
            memory + get(row->stiffness, lane) * (get(row->target, lane) - speed_of_row(link, row, lane));
        // One that has turned back has passed through sticking.
        sn_mask has_reversed = sn_wide_less(demand * held, splat(0));
        put(row->memory, lane, memory);
        put(row->demand, lane,
            sn_wide_select(was_inside, impulse, sn_wide_select(has_reversed, splat(0), demand)));
    }
    EACH_BUNDLE (bundle, link) {
        if (!takes_part(batch, bundle->law))
            continue;
        wide3 impulse = get3(bundle->impulse, lane);
        put3(bundle->memory, lane,
             batch->is_relaxing        ? impulse
             : bundle->law == SN_MOTOR ? within_bound(bundle, lane, impulse)
                                       : zero3());
        wide3 demand = bundle_demand(link, bundle, lane);
        sn_mask was_inside = sn_wide_less(length_of(impulse), AT_BOUND * get(bundle->bound, lane));
        put3(bundle->demand, lane, sn_wide_vec3_select(was_inside, impulse, demand));
    }
}

// A motor at full force can take a light wheel past its speed in one solve, and at full force the other way
// would only do the same. So a row that goes from one bound to the other is first tried between them.
INLINE sn_mask has_overshot(sn_row *row, int lane, sn_wide held)
{
    return sn_mask_and(sn_wide_equal(get(row->slope, lane), splat(0)),
                       sn_wide_less(held * get(row->base, lane), splat(0)));
}

// Returns the lanes whose slope has changed.
INLINE unsigned choose_row(const sn_batch *batch, sn_row *row)
{
    unsigned changed = 0, acting = 0;
    EACH_MACHINE (lane, batch) {
        sn_wide demand = get(row->demand, lane), held = within_bounds(row, lane, demand),
                memory = get(row->memory, lane);
        sn_mask is_inside = sn_mask_and(sn_wide_equal(held, demand),
                                        sn_wide_less(get(row->least, lane), get(row->most, lane)));
        if (row->law == SN_MOTOR && batch->has_wheels)
            is_inside = sn_mask_or(is_inside, has_overshot(row, lane, held));
        sn_wide slope = sn_wide_select(is_inside, get(row->stiffness, lane), splat(0)),
                base = sn_wide_select(is_inside, memory, held);
        changed |= lanes_where(sn_mask_not(sn_wide_equal(slope, get(row->slope, lane))), lane);
        acting |=
            lanes_where(sn_wide_greater(slope + sn_wide_abs(base) + sn_wide_abs(memory), splat(0)), lane);
        put(row->slope, lane, slope);
        put(row->base, lane, base);
    }
    row->acting = (uint8_t)(acting & used_lanes(batch));
    return changed;
}

// At its bound the impulse can only turn, so it has a slope only across itself.
INLINE unsigned choose_bundle(sn_machine_link *link, sn_bundle *bundle, int lane)
{
    wide3 demand = get3(bundle->demand, lane), aim = get3(bundle->target, lane),
          base = get3(bundle->memory, lane);
    symmetric slope = get6(bundle->stiffness, lane);
    sn_wide bound = get(bundle->bound, lane), size = length_of(demand);
    sn_mask is_at_bound = sn_wide_greater(size, bound);
    if (sn_mask_bits(is_at_bound)) {
        sn_wide inverse = sn_wide_select(is_at_bound, 1.0f / sn_wide_max(size, splat(1e-18f)), splat(0));
        wide3 direction = scale(demand, inverse), image = apply(slope, direction);
        slope = scaled_matrix(
            deflate(slope, image, NEARLY_ALL * inverse_or_zero(dot(direction, image), splat(0))),
            sn_wide_select(is_at_bound, bound * inverse, splat(1)));
        base = sn_wide_vec3_select(is_at_bound, scale(direction, bound), base);
        aim = sn_wide_vec3_select(is_at_bound, get3(link->motion[bundle->part], lane), aim);
    }
    // With a bound of zero, as under a point that does not touch, the slope stays zero.
    sn_mask has_slope = sn_wide_greater(sn_wide_abs(trace(slope)), splat(0)),
            had_slope = sn_wide_greater(sn_wide_abs(trace(get6(bundle->slope, lane))), splat(0));
    sn_mask has_changed =
        sn_mask_and(sn_mask_or(is_at_bound, sn_wide_greater(get(bundle->is_at_bound, lane), splat(0))),
                    sn_mask_or(has_slope, had_slope));
    wide3 memory = get3(bundle->memory, lane);
    link->acting |= (uint8_t)lanes_where(
        sn_mask_or(has_slope, sn_wide_greater(bound + dot(memory, memory), splat(0))), lane);
    put(bundle->is_at_bound, lane, sn_wide_select(is_at_bound, splat(1), splat(0)));
    put6(bundle->slope, lane, slope);
    put3(bundle->base, lane, base);
    put3(bundle->aim, lane, aim);
    return lanes_where(has_changed, lane);
}

void SN_WIDE_NAME(sn_choose_pieces)(sn_batch *batch)
{
    unsigned changed = 0;
    EACH_LINK (link, batch) {
        link->acting = link->is_patch ? 0 : ALL_LANES;
        EACH_ROW (row, link) {
            if (takes_part(batch, row->law))
                changed |= choose_row(batch, row);
            else
                row->acting = 0;
            link->acting |= row->acting;
        }
        EACH_BUNDLE (bundle, link)
            if (takes_part(batch, bundle->law))
                EACH_MACHINE (lane, batch)
                    changed |= choose_bundle(link, bundle, lane);
    }
    batch->unfactored |= (uint8_t)(changed & used_lanes(batch));
}

// A term that was taken to be at a bound fits while its speed has only just passed its target.
INLINE sn_mask is_misfit(sn_row *row, int lane, float tolerance)
{
    sn_wide demand = get(row->demand, lane), impulse = get(row->impulse, lane),
            wanted = within_bounds(row, lane, demand);
    float speed = tolerance * tolerance_of(row->part);
    sn_wide allowed = speed * get(row->mass, lane) + tolerance * SLACK * sn_wide_abs(impulse);
    return sn_mask_and(
        sn_wide_greater(sn_wide_abs(wanted - impulse), allowed),
        sn_mask_or(sn_wide_greater(get(row->slope, lane), splat(0)),
                   sn_wide_greater(sn_wide_abs(demand - impulse), speed * get(row->stiffness, lane))));
}

INLINE sn_mask is_misfit_bundle(sn_machine_link *link, sn_bundle *bundle, int lane, float tolerance)
{
    wide3 impulse = get3(bundle->impulse, lane);
    wide3 demand = sn_wide_vec3_select(sn_wide_greater(get(bundle->is_at_bound, lane), splat(0)),
                                       bundle_demand(link, bundle, lane), impulse);
    put3(bundle->demand, lane, demand);
    wide3 wanted = within_bound(bundle, lane, demand);
    sn_wide allowed = tolerance_of(bundle->part) * get(bundle->mass, lane) + SLACK * length_of(wanted);
    return sn_wide_greater(length_of(sub(wanted, impulse)), tolerance * allowed);
}

// The solve skips an idle row. Far from its target, single precision will do for its demand.
// Returns the lanes in which its law gives an impulse.
INLINE sn_mask measure_idle_row(sn_machine_link *link, sn_row *row, int lane)
{
    sn_wide demand = get(row->stiffness, lane) * (get(row->target, lane) - speed_of_row(link, row, lane));
    put(row->demand, lane, demand);
    put(row->impulse, lane, splat(0));
    return sn_wide_greater(sn_wide_abs(within_bounds(row, lane, demand)), splat(0));
}

unsigned SN_WIDE_NAME(sn_find_misfits)(sn_batch *batch, float tolerance)
{
    unsigned misfits = 0;
    EACH_LINK (link, batch) {
        EACH_MACHINE (lane, batch) {
            EACH_ROW (row, link) {
                if (!takes_part(batch, row->law))
                    continue;
                // An idle row fits for as long as it would be given nothing.
                if (!row->acting && !sn_mask_bits(measure_idle_row(link, row, lane)))
                    continue;
                misfits |= lanes_where(is_misfit(row, lane, tolerance), lane);
            }
            EACH_BUNDLE (bundle, link)
                if (takes_part(batch, bundle->law))
                    misfits |= lanes_where(is_misfit_bundle(link, bundle, lane, tolerance), lane);
        }
    }
    return misfits & used_lanes(batch);
}
