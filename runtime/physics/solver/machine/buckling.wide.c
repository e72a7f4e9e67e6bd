// Lets a taut chain go slack.
//
// A chain that is exactly straight is a strut to a linear solve, and would stop a heavy load dead. A real one
// buckles in far less than a substep. So where two light links in a row are pressed harder than they could
// stay straight for that long, their joint is given a kink for this substep: its anchor is moved aside, to
// the left and right in turn. Both links push at the same moved point, so momentum is kept and no energy is
// added.
#include "physics/solver/machine/kernels.h"

#define KINK 0.1f // radians

INLINE sn_mask is_crushed(sn_node *node, int lane, wide3 lever, wide3 impulse, float h)
{
    wide3 moments = get3(node->moments, lane);
    return sn_wide_greater(-h * dot(impulse, lever),
                           sn_wide_max(moments.x, sn_wide_max(moments.y, moments.z)));
}

// Across the chain, in a direction that the joint lets it bend. For a ball that is within the XY plane if it
// can be, where bodies that are locked to two dimensions move.
INLINE wide3 way_aside(sn_joint_link *joint, int lane, wide3 along)
{
    sn_hold *lock = &joint->base.holds[SN_ANGULAR];
    if (lock->reach == SN_HOLDS_ACROSS)
        return cross(along, get3(lock->free_axis, lane));
    sn_mask is_along_z = sn_wide_greater(sn_wide_abs(along.z), splat(0.9f));
    return normalize(sn_wide_vec3_select(is_along_z, (wide3){splat(0), along.z, -along.y},
                                         (wide3){along.y, -along.x, splat(0)}));
}

// Returns the lanes that it has bent.
static unsigned kink(sn_batch *batch, sn_joint_link *joint, int lane, float side, float h)
{
    sn_machine_link *link = &joint->base;
    wide3 a = get3(link->levers[0], lane), b = get3(link->levers[1], lane),
          impulse = get3(link->holds[SN_LINEAR].impulse, lane);
    sn_mask bends = sn_mask_and(is_crushed(&batch->nodes[link->nodes[0]], lane, a, impulse, h),
                                is_crushed(&batch->nodes[link->nodes[1]], lane, b, impulse, -h));
    if (!sn_mask_bits(bends))
        return 0;
    sn_wide offset = KINK * sn_wide_min(length_of(a), length_of(b));
    bends = sn_mask_and(bends, sn_wide_less(length_of(cross(normalize(a), normalize(b))), splat(KINK)));
    bends = sn_mask_and(bends, sn_wide_equal(get(joint->is_kinked, lane), splat(0)));
    // A motor, or friction, that could hold such a kink holds the chain straight.
    sn_wide grip = (joint->motor ? get(joint->motor->most, lane) : splat(0)) +
                   (joint->friction ? get(joint->friction->bound, lane) : splat(0));
    bends = sn_mask_and(bends, sn_wide_less(grip, KINK * offset * length_of(impulse)));
    wide3 shift = scale(way_aside(joint, lane, normalize(a)), side * offset);
    put3(link->levers[0], lane, sn_wide_vec3_select(bends, add(a, shift), a));
    put3(link->levers[1], lane, sn_wide_vec3_select(bends, add(b, shift), b));
    put(joint->is_kinked, lane, sn_wide_select(bends, splat(1), get(joint->is_kinked, lane)));
    return lanes_where(bends, lane);
}

bool SN_WIDE_NAME(sn_kink_chains)(const sn_solver *solver, sn_batch *batch)
{
    unsigned bent = 0;
    for (int i = 0; i < batch->link_count; i++) {
        sn_machine_link *link = batch->links[i];
        for (int lane = 0; lane < batch->count && link->is_in_chain; lane += SN_WIDTH)
            bent |= kink(batch, (sn_joint_link *)link, lane, i % 2 ? 1 : -1, solver->h);
    }
    return bent & used_lanes(batch);
}
