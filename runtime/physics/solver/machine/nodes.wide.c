// The bodies of a machine: their inertia as they turn, and the exchange of velocities with the rest of the
// solver.
//
// The gyroscopic torque is taken by the trapezoid rule between one substep's spin and the next's, inside the
// solve, as in Moser and Veselov's discrete rigid body. Applied on its own it would turn the spin off a
// hinge's axis, and taking that back would cost energy.
//
// A pull on a lever is a spring against turning, and a light body under a great one would swing faster than
// the substeps can follow. Such a body is steadied with enough extra inertia to stay stable (Andrews,
// Teichmann and Kry, "Geometric Stiffness for Real-time Constrained Multibody Dynamics").
#include "physics/solver/machine/kernels.h"

#define STEADYING 0.8f       // of the strain times a substep; a quarter is the least that is stable
#define LEAST_STEADYING 0.4f // below this the solve is repeated with more
#define FASTEST_TURN 0.7f    // radians in a substep: beyond it the gyroscopic torque grows more slowly

INLINE wide3 max3(wide3 a, wide3 b)
{
    return (wide3){sn_wide_max(a.x, b.x), sn_wide_max(a.y, b.y), sn_wide_max(a.z, b.z)};
}

// Half a substep's worth, in the principal axes.
INLINE wide3 gyroscopic_impulse(wide3 spin, wide3 moments, float h)
{
    wide3 differences = {moments.y - moments.z, moments.z - moments.x, moments.x - moments.y};
    return scale(mul(differences, (wide3){spin.y * spin.z, spin.z * spin.x, spin.x * spin.y}),
                 0.5f * h * shortening(dot(spin, spin), splat(FASTEST_TURN / h)));
}

INLINE void set_inertia(sn_node *node, int lane)
{
    put6(node->inertia, lane, inertia_of(node, lane, get3(node->steadying, lane)));
}

INLINE wide3 steadying_for(sn_node *node, int lane, float share)
{
    return max3(sub(scale(get3(node->strain, lane), splat(share)), get3(node->moments, lane)), zero3());
}

static void prepare_node(const sn_solver *solver, sn_batch *batch, sn_node *node, int lane)
{
    const sn_step *step = solver->step;
    float *records[SN_WIDTH];
    for (int i = 0; i < SN_WIDTH; i++) {
        sn_body *body = &step->world->bodies.items[step->bodies[node->indices[lane + i]]];
        records[i] = (float *)body;
        for (int axis = 0; axis < 6; axis++)
            node->freedom[axis / 3][axis % 3][lane + i] = body->locks >> axis & 1 ? 0 : 1;
    }
    sn_wide mass = gather(records, SN_FLOAT_OFFSET(sn_body, mass)).x;
    wide3 moments = first3(gather(records, SN_FLOAT_OFFSET(sn_body, moments)));
    sn_wide_quat axes = sn_wide_quat_mul(gather(records, SN_FLOAT_OFFSET(sn_body, rotation)),
                                         gather(records, SN_FLOAT_OFFSET(sn_body, principal)));
    put(batch->is_consistent, lane, splat(1));
    put(node->mass, lane, mass);
    put3(node->moments, lane, moments);
    put4(node->first_axes, lane, axes);
    put4(node->axes, lane, axes);
    set_inertia(node, lane);
    put6(node->first_inertia, lane, get6(node->inertia, lane));
    twist velocity = gather_velocity(node->bodies + lane);
    put3(node->solved[SN_LINEAR], lane, velocity.linear);
    put3(node->solved[SN_ANGULAR], lane, velocity.angular);

    // Places are taken from the first body's centre, and moments are summed about it.
    wide3 center = first3(gather(records, SN_FLOAT_OFFSET(sn_body, center)));
    if (node == batch->nodes)
        put3(batch->origin, lane, center);
    center = sub(center, get3(batch->origin, lane));
    put3(node->first_center, lane, center);
    sn_wide own[2] = {mass, sn_wide_min(moments.x, sn_wide_min(moments.y, moments.z))};
    put(batch->masses[SN_LINEAR], lane, get(batch->masses[SN_LINEAR], lane) + mass);
    put(batch->masses[SN_ANGULAR], lane,
        get(batch->masses[SN_ANGULAR], lane) + (moments.x + moments.y + moments.z) +
            mass * dot(center, center));
    for (int part = 0; part < 2; part++)
        put(batch->lightest[part], lane,
            node == batch->nodes ? own[part] : sn_wide_min(own[part], get(batch->lightest[part], lane)));
}

void SN_WIDE_NAME(sn_prepare_nodes)(const sn_solver *solver, sn_batch *batch)
{
    EACH_NODE (node, batch)
        EACH_MACHINE (lane, batch)
            prepare_node(solver, batch, node, lane);
}

void SN_WIDE_NAME(sn_turn_nodes)(const sn_solver *solver, sn_batch *batch)
{
    EACH_NODE (node, batch) {
        EACH_MACHINE (lane, batch) {
            sn_wide_quat axes =
                sn_wide_quat_mul(gather(node->bodies + lane, OF_BODY(turn)), get4(node->first_axes, lane));
            wide3 spin = to_axes(axes, get3(node->solved[SN_ANGULAR], lane));
            put4(node->axes, lane, axes);
            put3(node->owed_torque, lane, gyroscopic_impulse(spin, get3(node->moments, lane), solver->h));
        }
    }
}

// Extra inertia that has just been added holds none of the last spin's energy, so it is given only the spin
// that the energy of the old pays for.
INLINE wide3 paid_steadying(sn_node *node, int lane)
{
    wide3 now = get3(node->steadying, lane), last = get3(node->last_steadying, lane);
    return (wide3){sn_wide_sqrt(now.x * sn_wide_min(now.x, last.x)),
                   sn_wide_sqrt(now.y * sn_wide_min(now.y, last.y)),
                   sn_wide_sqrt(now.z * sn_wide_min(now.z, last.z))};
}

INLINE void begin_node(const sn_solver *solver, sn_batch *batch, sn_node *node, int lane, sn_pass pass)
{
    sn_wide_quat axes = get4(node->axes, lane);
    wide3 solved = get3(node->solved[SN_ANGULAR], lane), spin = to_axes(axes, solved);
    put3(node->incoming[SN_LINEAR], lane, get3(node->solved[SN_LINEAR], lane));
    put3(node->incoming[SN_ANGULAR], lane, sn_wide_quat_rotate(axes, mul(get3(node->moments, lane), spin)));
    put3(node->last_spin, lane, spin);
    // When the step begins, a light body may have been given a spin that its joints will never allow.
    bool is_first = pass == SN_PREDICT && solver->substep == 0;
    put(batch->follows_arcs, lane, splat(1));
    put3(node->assumed_spin, lane,
         pass == SN_RELAX ? zero3() : scale(solved, is_first ? get(batch->is_consistent, lane) : splat(1)));
    wide3 steadying = steadying_for(node, lane, STEADYING * solver->h);
    put3(node->last_steadying, lane, is_first ? steadying : get3(node->steadying, lane));
    if (pass == SN_PREDICT)
        put3(node->steadying, lane, steadying);
    set_inertia(node, lane);
}

// Whatever else has changed a body's spin did so with the inertia that it had when the step began. The bodies
// carry each substep's impulses over to the next, but a machine finds its own anew.
bool SN_WIDE_NAME(sn_read_nodes)(const sn_solver *solver, sn_batch *batch, sn_pass pass)
{
    unsigned disturbed = 0;
    EACH_NODE (node, batch) {
        EACH_MACHINE (lane, batch) {
            twist now = gather_velocity(node->bodies + lane);
            wide3 velocities[2] = {now.linear, now.angular}, changes[2];
            if (pass != SN_CORRECT)
                begin_node(solver, batch, node, lane, pass);
            for (int part = 0; part < 2; part++) {
                wide3 given = get3(node->given[part], lane);
                changes[part] = sub(velocities[part], get3(node->solved[part], lane));
                if (pass == SN_PREDICT)
                    changes[part] = sub(changes[part], given);
                put3(node->given[part], lane, sub(given, velocities[part]));
            }
            sn_wide size =
                dot(changes[SN_LINEAR], changes[SN_LINEAR]) + dot(changes[SN_ANGULAR], changes[SN_ANGULAR]);
            disturbed |= lanes_where(sn_wide_greater(size, splat(0)), lane);
            changes[SN_ANGULAR] = apply(get6(node->first_inertia, lane), changes[SN_ANGULAR]);
            for (int part = 0; part < 2; part++)
                put3(node->incoming[part], lane, add(get3(node->incoming[part], lane), changes[part]));
        }
    }
    return disturbed & used_lanes(batch);
}

void SN_WIDE_NAME(sn_aim_nodes)(const sn_solver *solver, sn_batch *batch)
{
    EACH_NODE (node, batch) {
        EACH_MACHINE (lane, batch) {
            sn_wide_quat axes = get4(node->axes, lane);
            wide3 extra = add(mul(paid_steadying(node, lane), get3(node->last_spin, lane)),
                              gyroscopic_impulse(to_axes(axes, get3(node->assumed_spin, lane)),
                                                 get3(node->moments, lane), solver->h));
            put3(node->own_torque, lane,
                 sn_wide_quat_rotate(axes, add(extra, get3(node->owed_torque, lane))));
        }
    }
}

bool SN_WIDE_NAME(sn_steady_nodes)(const sn_solver *solver, sn_batch *batch)
{
    unsigned raised = 0;
    EACH_NODE (node, batch) {
        EACH_MACHINE (lane, batch) {
            wide3 steadying = get3(node->steadying, lane),
                  lack = sub(steadying_for(node, lane, LEAST_STEADYING * solver->h), steadying);
            sn_mask is_short = sn_wide_greater(sn_wide_max(lack.x, sn_wide_max(lack.y, lack.z)), splat(0));
            if (!sn_mask_bits(is_short))
                continue;
            wide3 more = max3(steadying, steadying_for(node, lane, STEADYING * solver->h));
            put3(node->steadying, lane, sn_wide_vec3_select(is_short, more, steadying));
            set_inertia(node, lane);
            raised |= lanes_where(is_short, lane);
        }
    }
    return raised & used_lanes(batch);
}

void SN_WIDE_NAME(sn_write_nodes)(sn_batch *batch)
{
    EACH_NODE (node, batch) {
        EACH_MACHINE (lane, batch) {
            twist solved = {get3(node->solved[SN_LINEAR], lane), get3(node->solved[SN_ANGULAR], lane)};
            put3(node->given[SN_LINEAR], lane, add(get3(node->given[SN_LINEAR], lane), solved.linear));
            put3(node->given[SN_ANGULAR], lane, add(get3(node->given[SN_ANGULAR], lane), solved.angular));
            scatter_velocity(node->bodies + lane, solved);
        }
    }
}
