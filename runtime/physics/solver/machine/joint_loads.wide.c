// What follows from the impulse that a joint bears: the strain on its bodies, snapping, and its reported
// force.
#include "physics/solver/machine/kernels.h"

#define SWAY_STEADYING 0.8f
#define SNAP_TOGETHER 1.1f // joints whose overloads are within this factor snap at once

INLINE wide3 impulse_of(sn_machine_link *link, int lane, sn_part part)
{
    wide3 sum = get3(link->holds[part].impulse, lane);
    EACH_ROW (row, link)
        if (row->part == part)
            sum = add_scaled(sum, get3(row->direction, lane), get(row->impulse, lane));
    EACH_BUNDLE (bundle, link)
        if (bundle->part == part)
            sum = add(sum, get3(bundle->impulse, lane));
    return sum;
}

INLINE void scale_lanes(sn_lane_floats *values, int count, int lane, sn_wide by)
{
    for (int i = 0; i < count; i++)
        put(values[i], lane, get(values[i], lane) * by);
}

// A joint that is asked for far more than its strength reports that much, and lets go.
static void snap(sn_joint_link *joint, int lane, sn_mask snaps, wide3 impulse, sn_wide borne)
{
    sn_machine_link *link = &joint->base;
    sn_wide is_whole = sn_wide_select(snaps, splat(0), splat(1)),
            share = sn_wide_select(snaps, borne, splat(0));
    put3(joint->sum[SN_LINEAR], lane, add_scaled(get3(joint->sum[SN_LINEAR], lane), impulse, share));
    scale_lanes(&joint->strength, 1, lane, is_whole);
    for (int part = 0; part < 2; part++)
        scale_lanes(&link->holds[part].slope, 1, lane, is_whole);
    EACH_ROW (row, link) {
        sn_lane_floats *fields[] = {&row->stiffness, &row->memory, &row->impulse, &row->demand};
        for (int i = 0; i < 4; i++)
            scale_lanes(fields[i], 1, lane, is_whole);
    }
    EACH_BUNDLE (bundle, link) {
        scale_lanes(bundle->stiffness, 6, lane, is_whole);
        sn_lane_floats *vectors[] = {bundle->demand, bundle->memory, bundle->impulse};
        for (int i = 0; i < 3; i++)
            scale_lanes(vectors[i], 3, lane, is_whole);
    }
}

// The share of its load that a joint has the strength for.
INLINE sn_wide share_borne(sn_joint_link *joint, int lane, wide3 impulse)
{
    sn_wide strength = get(joint->strength, lane);
    return sn_wide_select(sn_wide_greater(strength, splat(0)), shortening(dot(impulse, impulse), strength),
                          splat(1));
}

// The weakest go first, since the others may then have less to bear.
bool SN_WIDE_NAME(sn_snap_joints)(sn_batch *batch, bool snaps_all)
{
    unsigned overloaded = 0;
    EACH_MACHINE (lane, batch) {
        sn_wide least = splat(1);
        EACH_LINK (link, batch)
            if (link->can_snap)
                least = sn_wide_min(
                    least, share_borne((sn_joint_link *)link, lane, impulse_of(link, lane, SN_LINEAR)));
        unsigned lanes = lanes_where(sn_wide_less(least, splat(1)), lane) & used_lanes(batch);
        overloaded |= lanes;
        EACH_LINK (link, batch) {
            if (!lanes || !link->can_snap)
                continue;
            wide3 impulse = impulse_of(link, lane, SN_LINEAR);
            sn_wide borne = share_borne((sn_joint_link *)link, lane, impulse);
            sn_mask is_weakest = sn_wide_less_equal(borne * (snaps_all ? 0.0f : 1.0f), SNAP_TOGETHER * least);
            snap((sn_joint_link *)link, lane, sn_mask_and(sn_wide_less(borne, splat(1)), is_weakest), impulse,
                 borne);
        }
    }
    return overloaded;
}

// A taut rope is a spring against sideways motion, and its ends are steadied as bodies are in nodes.wide.c.
INLINE sn_wide sway_steadying(sn_joint_link *joint, int lane, float share)
{
    sn_wide needed = sn_wide_max(
        share * get(joint->pull, lane) / rope_length(joint, lane) - get(joint->sway->mass, lane), splat(0));
    return sn_wide_select(sn_wide_greater(get(joint->strength, lane), splat(0)), needed, splat(0));
}

INLINE void steady_sway(sn_joint_link *joint, int lane, sn_wide mass)
{
    sn_wide old = get(joint->sway_mass, lane);
    symmetric across =
        deflate(isotropic(mass), get3(joint->base.holds[SN_LINEAR].free_axis, lane), NEARLY_ALL * mass);
    sn_wide paid = sn_wide_select(sn_wide_greater(mass, old),
                                  sn_wide_sqrt(old * inverse_or_zero(mass, splat(0))), splat(1));
    put(joint->sway_mass, lane, mass);
    put6(joint->sway->stiffness, lane, across);
    put3(joint->sway->target, lane, scale(get3(joint->sway->target, lane), paid));
}

void SN_WIDE_NAME(sn_begin_sway)(const sn_solver *solver, sn_batch *batch, sn_machine_link *link, int lane)
{
    sn_joint_link *joint = (sn_joint_link *)link;
    sn_wide mass = sway_steadying(joint, lane, SWAY_STEADYING * solver->h);
    if (!batch->has_solved)
        put(joint->sway_mass, lane, mass);
    put3(joint->sway->target, lane,
         reject(get3(link->motion[SN_LINEAR], lane), get3(link->holds[SN_LINEAR].free_axis, lane)));
    steady_sway(joint, lane, mass);
}

// Returns the lanes of a rope whose steadying had to be raised.
INLINE unsigned weigh_strain(const sn_solver *solver, sn_batch *batch, sn_joint_link *joint, int lane)
{
    wide3 impulse = impulse_of(&joint->base, lane, SN_LINEAR);
    sn_wide pull =
        sn_wide_min(length_of(joint->sway ? sub(impulse, get3(joint->sway->impulse, lane)) : impulse),
                    get(joint->strength, lane));
    put(joint->pull, lane, pull);
    add_strain(batch, joint, lane, pull);
    if (!joint->sway)
        return 0;
    sn_wide mass = get(joint->sway_mass, lane);
    sn_mask is_short = sn_wide_greater(sway_steadying(joint, lane, 0.5f * SWAY_STEADYING * solver->h), mass);
    steady_sway(joint, lane,
                sn_wide_select(is_short, sway_steadying(joint, lane, SWAY_STEADYING * solver->h), mass));
    return lanes_where(is_short, lane);
}

bool SN_WIDE_NAME(sn_weigh_strains)(const sn_solver *solver, sn_batch *batch)
{
    unsigned raised = 0;
    EACH_MACHINE (lane, batch) {
        EACH_NODE (node, batch)
            put3(node->strain, lane, zero3());
        EACH_LINK (link, batch)
            if (!link->is_patch)
                raised |= weigh_strain(solver, batch, (sn_joint_link *)link, lane);
    }
    return raised & used_lanes(batch);
}

// When relaxing, the holds give what they add, and the other terms their totals.
void SN_WIDE_NAME(sn_tally_joint_link)(const sn_solver *solver, sn_batch *batch, sn_machine_link *link,
                                       int lane)
{
    (void)solver;
    sn_joint_link *joint = (sn_joint_link *)link;
    wide3 parts[2] = {impulse_of(link, lane, SN_LINEAR), impulse_of(link, lane, SN_ANGULAR)};
    for (sn_row *row = link->rows; row < link->rows + link->row_count && batch->is_relaxing; row++)
        parts[row->part] = sub_scaled(parts[row->part], get3(row->direction, lane),
                                      get(row->law == SN_SPRING ? row->impulse : row->memory, lane));
    for (sn_bundle *bundle = link->bundles; bundle < link->bundles + link->bundle_count && batch->is_relaxing;
         bundle++)
        parts[bundle->part] =
            sub(parts[bundle->part], get3(bundle->law == SN_SPRING ? bundle->impulse : bundle->memory, lane));
    // The work of its arcs and its steadying. See energy.wide.c.
    sn_wide work = splat(0);
    if (joint->sway && !batch->is_relaxing)
        work = dot(get3(joint->sway->impulse, lane),
                   add(get3(link->motion[SN_LINEAR], lane), get3(joint->bends[SN_LINEAR], lane)));
    for (int part = 0; part < 2; part++) {
        put3(joint->sum[part], lane, add(get3(joint->sum[part], lane), parts[part]));
        work = work - dot(parts[part], get3(joint->bends[part], lane));
    }
    put(batch->surplus, lane, get(batch->surplus, lane) + work);
}
