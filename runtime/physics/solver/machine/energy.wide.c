// Keeps joints passive: over a step they add no energy to their machine.
//
// Arcs, gyroscopic torques and steadying do work in each substep, and in smooth motion it sums to nothing. It
// does not when a light link whips between heavy ones, and its spin changes faster than the substeps can
// follow. So that work is counted, less what the solves dissipate, and a surplus is taken back from the
// machine's own motion. This is a passivity observer (Hannaford and Ryu, 2002). Motors, springs and contacts
// are outside the count.
//
// In a taut chain the count is a small difference of vast terms, and can be many times all the energy there
// is. So no more is taken back than the solves have really added to the bodies.
#include "physics/solver/machine/kernels.h"

INLINE void tally_node(sn_batch *batch, sn_node *node, int lane)
{
    sn_wide_quat axes = get4(node->axes, lane);
    wide3 moments = get3(node->moments, lane), spin = to_axes(axes, get3(node->solved[SN_ANGULAR], lane));
    wide3 own = sub(to_axes(axes, get3(node->own_torque, lane)), mul(get3(node->steadying, lane), spin));
    wide3 turn = sub(mul(moments, spin), to_axes(axes, get3(node->incoming[SN_ANGULAR], lane)));
    wide3 change = sub(get3(node->solved[SN_LINEAR], lane), get3(node->incoming[SN_LINEAR], lane));
    wide3 change_of_spin = {turn.x / moments.x, turn.y / moments.y, turn.z / moments.z};
    sn_wide mass = get(node->mass, lane);
    sn_wide lost = 0.5f * (mass * dot(change, change) + dot(turn, change_of_spin));
    sn_wide work = mass * dot(change, get3(node->solved[SN_LINEAR], lane)) + dot(turn, spin);
    put(batch->surplus, lane, get(batch->surplus, lane) + (dot(own, spin) - lost));
    put(batch->gain, lane, get(batch->gain, lane) + (work - lost));
}

void SN_WIDE_NAME(sn_tally_nodes)(sn_batch *batch)
{
    EACH_NODE (node, batch) {
        EACH_MACHINE (lane, batch) {
            tally_node(batch, node, lane);
            put3(node->owed_torque, lane, zero3());
        }
    }
}

// A motion of the whole machine as one rigid body.
typedef struct drift {
    wide3 center;
    twist velocity;
} drift;

INLINE wide3 center_of(sn_node *node, int lane)
{
    return add(get3(node->first_center, lane), first3(gather(node->bodies + lane, OF_BODY(shift))));
}

INLINE wide3 drift_at(const drift *whole, wide3 point)
{
    return add(whole->velocity.linear, cross(whole->velocity.angular, sub(point, whole->center)));
}

// The one that has all its momentum.
static drift free_drift(sn_batch *batch, int lane)
{
    drift whole = {zero3(), {zero3(), zero3()}};
    EACH_NODE (node, batch) {
        sn_wide share = get(node->mass, lane) / get(batch->masses[SN_LINEAR], lane);
        whole.center = add_scaled(whole.center, center_of(node, lane), share);
        whole.velocity.linear = add_scaled(whole.velocity.linear, get3(node->solved[SN_LINEAR], lane), share);
    }
    symmetric inertia = isotropic(splat(0));
    wide3 momentum = zero3();
    EACH_NODE (node, batch) {
        sn_wide mass = get(node->mass, lane);
        wide3 arm = sub(center_of(node, lane), whole.center),
              velocity = sub(get3(node->solved[SN_LINEAR], lane), whole.velocity.linear);
        symmetric own = inertia_of(node, lane, zero3());
        inertia = sum_of(sum_of(inertia, own), deflate(isotropic(mass * dot(arm, arm)), arm, mass));
        momentum = add_scaled(add(momentum, apply(own, get3(node->solved[SN_ANGULAR], lane))),
                              cross(arm, velocity), mass);
    }
    whole.velocity.angular = solve_by(factor(inertia, SINGULAR * trace(inertia)), momentum);
    return whole;
}

// What the machine is left with if all its own motion is taken: that of its anchor, if a joint gives it one.
static drift drift_of(sn_batch *batch, int lane)
{
    EACH_LINK (link, batch) {
        if (link->is_patch || (link->nodes[0] >= 0 && link->nodes[1] >= 0))
            continue;
        int side = link->nodes[0] < 0;
        sn_wide sign = splat(side ? 1 : -1);
        return (drift){add(center_of(&batch->nodes[link->nodes[side]], lane), get3(link->levers[side], lane)),
                       {scale(get3(link->drift[SN_LINEAR], lane), sign),
                        scale(get3(link->drift[SN_ANGULAR], lane), sign)}};
    }
    return free_drift(batch, lane);
}

INLINE twist own_motion(sn_node *node, int lane, const drift *whole)
{
    return (twist){mul(sub(get3(node->solved[SN_LINEAR], lane), drift_at(whole, center_of(node, lane))),
                       get3(node->freedom[SN_LINEAR], lane)),
                   mul(sub(get3(node->solved[SN_ANGULAR], lane), whole->velocity.angular),
                       get3(node->freedom[SN_ANGULAR], lane))};
}

void SN_WIDE_NAME(sn_take_back_surplus)(sn_batch *batch)
{
    EACH_MACHINE (lane, batch) {
        sn_wide surplus = sn_wide_min(get(batch->surplus, lane), get(batch->gain, lane)), energy = splat(0);
        sn_mask has_gained = sn_wide_greater(surplus, splat(0));
        if (!sn_mask_bits(has_gained))
            continue;
        drift whole = drift_of(batch, lane);
        EACH_NODE (node, batch) {
            twist own = own_motion(node, lane, &whole);
            energy = energy + 0.5f * (get(node->mass, lane) * dot(own.linear, own.linear) +
                                      dot(own.angular, apply(inertia_of(node, lane, zero3()), own.angular)));
        }
        sn_wide kept = sn_wide_max(energy - surplus, splat(0)) * inverse_or_zero(energy, splat(1e-30f));
        sn_wide taken = 1.0f - sn_wide_sqrt(kept);
        EACH_NODE (node, batch) {
            twist own = own_motion(node, lane, &whole), now = gather_velocity(node->bodies + lane);
            scatter_velocity(
                node->bodies + lane,
                (twist){
                    sn_wide_vec3_select(has_gained, sub_scaled(now.linear, own.linear, taken), now.linear),
                    sn_wide_vec3_select(has_gained, sub_scaled(now.angular, own.angular, taken),
                                        now.angular)});
        }
    }
}
