// What the wide kernels of machines call of each other.
#pragma once

#include "physics/solver/joint_maths.h"
#include "physics/solver/machine/links.h"

// Speeds that are too small to solve again for.
#define LINEAR_TOLERANCE 0.01f // m/s
#define ANGULAR_TOLERANCE 0.1f // rad/s

// The ends are read once, since to the compiler any wide store might change them.
#define EACH_LINK(link, batch)                                                                    \
    for (sn_machine_link **at = (batch)->links, **link##_end = at + (batch)->link_count, *(link); \
         at < link##_end && ((link) = *at, true); at++)
// NOLINTBEGIN(bugprone-macro-parentheses): `type` is one
#define EACH_OF(type, item, items, count) \
    for (type * (item) = (items), *item##_end = (item) + (count); (item) < item##_end; (item)++)
// NOLINTEND(bugprone-macro-parentheses)
#define EACH_NODE(node, batch) EACH_OF(sn_node, node, (batch)->nodes, (batch)->plan->node_count)
#define EACH_ROW(row, link) EACH_OF(sn_row, row, (link)->rows, (link)->row_count)
#define EACH_BUNDLE(bundle, link) EACH_OF(sn_bundle, bundle, (link)->bundles, (link)->bundle_count)

#define SN_UNREACHED_SPEED 1e6f // and yet too little to make a demand overflow

// The part of an error that a substep takes back.
#define RECOVERY (1.0f / 3)

#define ALL_LANES UINT8_MAX

// Where one register holds all the lanes, this is no loop.
#define EACH_MACHINE(lane, batch) \
    for (int(lane) = 0; (lane) < (SN_WIDTH == SN_LANES ? 1 : (batch)->count); (lane) += SN_WIDTH)

INLINE unsigned lanes_where(sn_mask mask, int lane)
{
    return sn_mask_bits(mask) << lane;
}

INLINE unsigned used_lanes(const sn_batch *batch)
{
    return (1U << batch->count) - 1;
}

// A batch is solved in halves, since the widest path takes that many doubles at once.
INLINE unsigned halves_with(unsigned lanes)
{
    return (lanes & 0x0fU ? 0x0fU : 0) | (lanes & 0xf0U ? 0xf0U : 0);
}

INLINE float tolerance_of(sn_part part)
{
    return part == SN_LINEAR ? LINEAR_TOLERANCE : ANGULAR_TOLERANCE;
}

INLINE bool is_last_substep(const sn_solver *solver)
{
    return solver->substep + 1 == solver->substeps;
}

// A spring acts once in a substep, and keeps the motion that it gave.
INLINE bool takes_part(const sn_batch *batch, sn_law law)
{
    return law != SN_SPRING || !batch->is_relaxing;
}

INLINE sn_wide length_of(wide3 v)
{
    return sn_wide_sqrt(dot(v, v));
}

INLINE wide3 to_axes(sn_wide_quat axes, wide3 v)
{
    return sn_wide_quat_rotate(sn_wide_quat_inverse(axes), v);
}

INLINE symmetric scaled_matrix(symmetric m, sn_wide s)
{
    return (symmetric){m.xx * s, m.yy * s, m.zz * s, m.xy * s, m.xz * s, m.yz * s};
}

INLINE symmetric isotropic(sn_wide s)
{
    return (symmetric){s, s, s, splat(0), splat(0), splat(0)};
}

// m less `weight` times v v'.
INLINE symmetric deflate(symmetric m, wide3 v, sn_wide weight)
{
    wide3 w = scale(v, weight);
    return (symmetric){m.xx - w.x * v.x, m.yy - w.y * v.y, m.zz - w.z * v.z,
                       m.xy - w.x * v.y, m.xz - w.x * v.z, m.yz - w.y * v.z};
}

// In the world's axes, with `extra` on its principal moments.
INLINE symmetric inertia_of(sn_node *node, int lane, wide3 extra)
{
    sn_wide_quat q = get4(node->axes, lane);
    wide3 moments = add(get3(node->moments, lane), extra), z = z_axis(q);
    wide3 x = {1.0f - 2.0f * (q.y * q.y + q.z * q.z), 2.0f * (q.x * q.y + q.w * q.z),
               2.0f * (q.x * q.z - q.w * q.y)};
    return deflate(deflate(deflate(isotropic(splat(0)), x, -moments.x), cross(z, x), -moments.y), z,
                   -moments.z);
}

// Slightly under 1, so that rounding cannot leave a deflated matrix a negative direction.
#define NEARLY_ALL (1 - 2e-6f)

// The speed that a unit impulse adds along a row, and the mass that this stands for.
INLINE sn_wide mass_of(sn_wide inverse)
{
    return inverse_or_zero(inverse, splat(0));
}

// linear.wide.c
// Leaves the nodes' velocities, and the links' motions and impulses, in some halves of the batch.
void SN_WIDE_NAME(sn_solve_linear)(sn_batch *batch, unsigned lanes);

// terms.wide.c
// Sets a link's motion from the velocities that its bodies have.
void SN_WIDE_NAME(sn_measure_link)(sn_machine_link *link, int lane);
// Writes what its fixed sides add to its motion.
void SN_WIDE_NAME(sn_set_drift)(sn_machine_link *link, int lane);
// Guesses what each term will demand in a new substep, from its last impulse and the link's motion.
void SN_WIDE_NAME(sn_guess_demands)(const sn_batch *batch, sn_machine_link *link, int lane);
// Puts each term on the piece that its demand is in.
void SN_WIDE_NAME(sn_choose_pieces)(sn_batch *batch);
// The lanes in which a solve has left some term too far off its piece. The tolerance multiplies those above.
unsigned SN_WIDE_NAME(sn_find_misfits)(sn_batch *batch, float tolerance);

// line_search.wide.c
// Before a solve.
void SN_WIDE_NAME(sn_remember_iterate)(sn_batch *batch);
// Takes these lanes back towards what was remembered, to the best point on the way.
void SN_WIDE_NAME(sn_search_line)(sn_batch *batch, unsigned lanes);

// nodes.wide.c
typedef enum sn_pass { SN_PREDICT, SN_CORRECT, SN_RELAX } sn_pass;
void SN_WIDE_NAME(sn_prepare_nodes)(const sn_solver *solver, sn_batch *batch);
void SN_WIDE_NAME(sn_turn_nodes)(const sn_solver *solver, sn_batch *batch);
// Returns whether anything else has changed the velocities since they were written.
bool SN_WIDE_NAME(sn_read_nodes)(const sn_solver *solver, sn_batch *batch, sn_pass pass);
void SN_WIDE_NAME(sn_aim_nodes)(const sn_solver *solver, sn_batch *batch);
// Raises the steadying that has become too little, and returns whether there was any.
bool SN_WIDE_NAME(sn_steady_nodes)(const sn_solver *solver, sn_batch *batch);
void SN_WIDE_NAME(sn_write_nodes)(sn_batch *batch);

// buckling.wide.c
// Goes by the last solve's impulses, and returns whether it has to be repeated.
bool SN_WIDE_NAME(sn_kink_chains)(const sn_solver *solver, sn_batch *batch);

// energy.wide.c
// After a pass: counts the work that it did on the nodes.
void SN_WIDE_NAME(sn_tally_nodes)(sn_batch *batch);
// After the last.
void SN_WIDE_NAME(sn_take_back_surplus)(sn_batch *batch);

// joint_records.wide.c, joint_terms.wide.c, joint_loads.wide.c and patch_terms.wide.c
typedef void sn_link_kernel(const sn_solver *solver, sn_batch *batch, sn_machine_link *link, int lane);
// For joints and for patches: `place` is for where the bodies are now, `begin` sets the targets of a new
// substep, and `tally` adds the impulses of a pass to the step's.
sn_link_kernel SN_WIDE_NAME(sn_prepare_joint_link), SN_WIDE_NAME(sn_place_joint_link),
    SN_WIDE_NAME(sn_begin_joint_link), SN_WIDE_NAME(sn_tally_joint_link), SN_WIDE_NAME(sn_store_joint_link);
sn_link_kernel SN_WIDE_NAME(sn_prepare_patch_link), SN_WIDE_NAME(sn_place_patch_link),
    SN_WIDE_NAME(sn_begin_patch_link), SN_WIDE_NAME(sn_tally_patch_link), SN_WIDE_NAME(sn_store_patch_link);
// Sets its targets again, for a better guess of the spins.
sn_link_kernel SN_WIDE_NAME(sn_aim_joint_link);
// The lanes in which a body or a rope turns so differently from what was assumed that its arc is wrong by
// this many rad/s.
unsigned SN_WIDE_NAME(sn_find_stray_arcs)(const sn_solver *solver, sn_batch *batch, float tolerance);
sn_link_kernel SN_WIDE_NAME(sn_begin_sway);
// These go by the last solve's impulses, and return whether it has to be repeated.
bool SN_WIDE_NAME(sn_snap_joints)(sn_batch *batch, bool snaps_all);
bool SN_WIDE_NAME(sn_weigh_strains)(const sn_solver *solver, sn_batch *batch);
// And this the lanes in which it has to be.
unsigned SN_WIDE_NAME(sn_bound_frictions)(sn_batch *batch, float tolerance);

INLINE sn_wide speed_of_row(sn_machine_link *link, sn_row *row, int lane)
{
    sn_wide speed = dot(get3(row->direction, lane), get3(link->motion[row->part], lane));
    if (row->has_lever)
        speed = speed + dot(get3(row->lever, lane), get3(link->motion[SN_ANGULAR], lane));
    return speed;
}

// The target of a limit or a point of contact: it may use up its room in this substep, and no more. When
// relaxing, what it has not yet met is left to the next substep.
INLINE sn_wide closing_speed(const sn_solver *solver, const sn_batch *batch, sn_row *row, int lane,
                             sn_wide room)
{
    sn_wide speed = sn_wide_clamp(room * (-1 / solver->h), splat(-SN_UNREACHED_SPEED), splat(0));
    if (!batch->is_relaxing)
        return speed;
    sn_mask is_met =
        sn_mask_or(sn_wide_greater(get(row->impulse, lane), splat(0)), sn_wide_less_equal(room, splat(0)));
    return sn_wide_select(is_met, speed, splat(-SN_UNREACHED_SPEED));
}

INLINE sn_wide within_bounds(sn_row *row, int lane, sn_wide impulse)
{
    return sn_wide_clamp(impulse, get(row->least, lane), get(row->most, lane));
}

INLINE wide3 within_bound(sn_bundle *bundle, int lane, wide3 impulse)
{
    return scale(impulse, shortening(dot(impulse, impulse), get(bundle->bound, lane)));
}

// Two limits at one place, as in a rod, would fight. The lower one then holds both ways.
INLINE sn_mask has_no_play(sn_joint_link *joint, int lane)
{
    return sn_wide_equal(get(joint->lower, lane), get(joint->upper, lane));
}

INLINE sn_wide rope_length(sn_joint_link *joint, int lane)
{
    return sn_wide_max(get(joint->offset, lane) + get(joint->length, lane), splat(1e-3f));
}

// A joint's pull on a body makes it harder to turn. See nodes.wide.c.
INLINE void add_strain(sn_batch *batch, sn_joint_link *joint, int lane, sn_wide impulse)
{
    for (int side = 0; side < 2; side++) {
        if (joint->base.nodes[side] < 0)
            continue;
        sn_lane_floats *strain = batch->nodes[joint->base.nodes[side]].strain;
        put3(strain, lane, add_scaled(get3(strain, lane), get3(joint->reaches[side], lane), impulse));
    }
}
