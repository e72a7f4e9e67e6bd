// A batch's part in a substep. See machine.h.
//
// Each solve asks for the velocities with which the joints will be whole at the end of the substep, along the
// arcs that their anchors really follow. That is the SHAKE integrator (Ryckaert, Ciccotti and Berendsen,
// 1977), which neither gains energy nor loses it. After the last substep the velocities are made to agree
// with the joints where they then are, as in RATTLE.
#include "physics/solver/machine/kernels.h"

// Solves in a pass. After the first number, nothing but the pieces of the terms is changed.
enum { OPEN_ROUNDS = 10, MOST_ROUNDS = 24 };
// How often in a pass the bounds of friction may follow the loads, and the arcs may follow the spins.
enum { FRICTION_UPDATES = 3, ARC_UPDATES = 3 };

// The prediction only has to show the contacts what they are up against.
#define PREDICTION_TOLERANCE 10.0f

// Radians a second by which an anchor's arc may be wrong. Aiming again is nearly free before a pass's first
// solve, and costs another solve after it.
#define FIRST_ARC_TOLERANCE 0.002f
#define ARC_TOLERANCE 0.05f
#define LOST_ARC_TOLERANCE 2.0f

static void for_links(const sn_solver *solver, sn_batch *batch, sn_link_kernel *for_joint,
                      sn_link_kernel *for_patch)
{
    EACH_LINK (link, batch) {
        sn_link_kernel *kernel = link->is_patch ? for_patch : for_joint;
        for (int lane = 0; lane < batch->count && kernel; lane += SN_WIDTH)
            kernel(solver, batch, link, lane);
    }
}

static void prepare(const sn_solver *solver, sn_batch *batch)
{
    sn_fill_batch(solver->step, batch);
    SN_WIDE_NAME(sn_prepare_nodes)(solver, batch);
    for_links(solver, batch, SN_WIDE_NAME(sn_prepare_joint_link), SN_WIDE_NAME(sn_prepare_patch_link));
}

// For the spins that the last solve gave.
static void aim_again(const sn_solver *solver, sn_batch *batch)
{
    EACH_NODE (node, batch)
        EACH_MACHINE (lane, batch)
            put3(node->assumed_spin, lane,
                 scale(get3(node->solved[SN_ANGULAR], lane), get(batch->follows_arcs, lane)));
    SN_WIDE_NAME(sn_aim_nodes)(solver, batch);
    for_links(solver, batch, SN_WIDE_NAME(sn_aim_joint_link), NULL);
}

typedef struct progress {
    sn_pass pass;
    float tolerance;
    int round, friction_updates, arc_updates;
    bool has_pieces;  // those of the last solve will do
    bool has_iterate; // the last solve was for the same targets, so a line search can start from it
} progress;

// Solves the halves that have these lanes, and returns the lanes whose results do not fit the terms' laws.
static unsigned take_newton_step(sn_batch *batch, unsigned lanes, progress *so_far)
{
    if (!so_far->has_pieces)
        SN_WIDE_NAME(sn_choose_pieces)(batch);
    if (so_far->has_iterate)
        SN_WIDE_NAME(sn_remember_iterate)(batch);
    SN_WIDE_NAME(sn_solve_linear)(batch, halves_with(lanes));
    unsigned misfits = SN_WIDE_NAME(sn_find_misfits)(batch, so_far->tolerance) & halves_with(lanes);
    if (misfits && so_far->has_iterate)
        SN_WIDE_NAME(sn_search_line)(batch, misfits);
    // A tyre's load changes in nearly every substep, so its friction does not wait for the pieces to settle.
    if (misfits && batch->has_wheels && so_far->round <= FRICTION_UPDATES)
        SN_WIDE_NAME(sn_bound_frictions)(batch, so_far->tolerance);
    batch->has_solved = so_far->has_iterate = true;
    so_far->has_pieces = false;
    return misfits;
}

// Near a straight, taut chain the arcs may have no solution, and then each guess is worse than the last. Such
// a machine moves along its tangents for this substep, which is an inelastic impact.
static bool must_aim_again(const sn_solver *solver, sn_batch *batch, progress *so_far)
{
    if (so_far->round < OPEN_ROUNDS && so_far->arc_updates < ARC_UPDATES) {
        bool is_astray = SN_WIDE_NAME(sn_find_stray_arcs)(solver, batch, ARC_TOLERANCE);
        so_far->arc_updates += is_astray;
        return is_astray;
    }
    unsigned lost =
        so_far->round < MOST_ROUNDS ? SN_WIDE_NAME(sn_find_stray_arcs)(solver, batch, LOST_ARC_TOLERANCE) : 0;
    for (int lane = 0; lane < SN_LANES; lane++)
        if (lost >> lane & 1)
            batch->follows_arcs[lane] = 0;
    return lost;
}

// Brings up to date what depends on the results. Returns the lanes in which that calls for another solve.
static unsigned revise(const sn_solver *solver, sn_batch *batch, progress *so_far)
{
    bool is_open = so_far->round < OPEN_ROUNDS, is_new = false;
    if (batch->can_snap && so_far->pass != SN_PREDICT && so_far->round < MOST_ROUNDS - OPEN_ROUNDS / 2)
        is_new = SN_WIDE_NAME(sn_snap_joints)(batch, !is_open);
    if (so_far->pass != SN_RELAX && !is_new && is_open)
        is_new = SN_WIDE_NAME(sn_kink_chains)(solver, batch);
    if (so_far->pass != SN_RELAX && !is_new) {
        is_new = SN_WIDE_NAME(sn_weigh_strains)(solver, batch);
        is_new |= is_open && SN_WIDE_NAME(sn_steady_nodes)(solver, batch);
    }
    if (is_new)
        batch->unfactored = ALL_LANES;
    if (so_far->pass == SN_CORRECT && must_aim_again(solver, batch, so_far)) {
        so_far->has_pieces = !is_new && !batch->has_bundles;
        aim_again(solver, batch);
        is_new = true;
    } else if (is_new) {
        SN_WIDE_NAME(sn_aim_nodes)(solver, batch);
    }
    so_far->has_iterate = !is_new;
    unsigned due = is_open && so_far->friction_updates < FRICTION_UPDATES
                       ? SN_WIDE_NAME(sn_bound_frictions)(batch, so_far->tolerance)
                       : 0;
    if (due) {
        so_far->friction_updates++;
        so_far->has_pieces = false;
    }
    return is_new ? ALL_LANES : due;
}

static void solve(const sn_solver *solver, sn_batch *batch, sn_pass pass)
{
    progress so_far = {pass, pass == SN_PREDICT ? PREDICTION_TOLERANCE : 1, .round = 1};
    batch->is_relaxing = pass == SN_RELAX;
    bool is_due = SN_WIDE_NAME(sn_read_nodes)(solver, batch, pass);
    if (pass != SN_CORRECT) {
        is_due = true;
        batch->unfactored = ALL_LANES;
        batch->has_pushed = false;
        SN_WIDE_NAME(sn_aim_nodes)(solver, batch);
        for_links(solver, batch, SN_WIDE_NAME(sn_begin_joint_link), SN_WIDE_NAME(sn_begin_patch_link));
    } else {
        if (SN_WIDE_NAME(sn_find_stray_arcs)(solver, batch, FIRST_ARC_TOLERANCE)) {
            aim_again(solver, batch);
            is_due = true;
        }
        bool fits = !SN_WIDE_NAME(sn_find_misfits)(batch, 1);
        so_far.has_pieces = fits && !batch->has_bundles;
        is_due = is_due || !fits || batch->is_friction_stale || batch->can_snap;
    }
    for (unsigned due = is_due ? ALL_LANES : 0; due && so_far.round <= MOST_ROUNDS; so_far.round++) {
        unsigned misfits = take_newton_step(batch, due, &so_far);
        due = misfits ? misfits : revise(solver, batch, &so_far);
    }
    SN_WIDE_NAME(sn_write_nodes)(batch);
    if (pass == SN_PREDICT)
        return;
    SN_WIDE_NAME(sn_tally_nodes)(batch);
    for_links(solver, batch, SN_WIDE_NAME(sn_tally_joint_link), SN_WIDE_NAME(sn_tally_patch_link));
}

static void catch_up(const sn_solver *solver, sn_batch *batch)
{
    SN_WIDE_NAME(sn_turn_nodes)(solver, batch);
    for_links(solver, batch, SN_WIDE_NAME(sn_place_joint_link), SN_WIDE_NAME(sn_place_patch_link));
    batch->has_moved = false;
}

static void predict(const sn_solver *solver, sn_batch *batch)
{
    // A bounce moves its bodies.
    if (solver->substep == 0 && solver->step->bouncy.count > 0)
        for_links(solver, batch, SN_WIDE_NAME(sn_place_joint_link), SN_WIDE_NAME(sn_place_patch_link));
    if (batch->has_moved)
        catch_up(solver, batch);
    solve(solver, batch, SN_PREDICT);
}

static void correct(const sn_solver *solver, sn_batch *batch)
{
    solve(solver, batch, SN_CORRECT);
}

// The next solve takes back whatever speed a hold gave to close a gap. A limit or contact cannot pull, so
// what it gave has to be taken back in the same substep.
static void follow(const sn_solver *solver, sn_batch *batch)
{
    bool is_last = is_last_substep(solver);
    // With nothing to relax, the batch is left out of the cache until the next substep needs it.
    batch->has_moved = true;
    if (!is_last && !batch->has_pushed)
        return;
    catch_up(solver, batch);
    solve(solver, batch, SN_RELAX);
    if (!is_last)
        return;
    SN_WIDE_NAME(sn_take_back_surplus)(batch);
    for_links(solver, batch, SN_WIDE_NAME(sn_store_joint_link), SN_WIDE_NAME(sn_store_patch_link));
}

const sn_machine_kernels SN_WIDE_NAME(sn_machine_passes) = {prepare, predict, correct, follow};
