// Machines: bodies that joints connect, solved exactly instead of by iteration.
//
// A machine's bodies are the nodes of a graph, and its joints are the links. So are the contacts that bear on
// a light part of it, such as a wheel under a car. A link is a sum of terms, and each term gives an impulse
// that is linear in the link's relative velocity u:
//
//     impulse = base + slope * (aim - u)
//
// The velocities v after a substep then solve (M + J' K J) v = M v0 + J' (base + K aim), where J takes
// velocities to each link's u, and K holds the slopes. This is the primal form that MuJoCo uses (Todorov,
// "Convex and analytically-invertible dynamics with contacts and constraints", 2014). Its matrix has the
// shape of the graph and is positive definite even where loops make constraints redundant. A sparse L D L'
// solves it, in time proportional to the bodies of a tree. What is rigid has a slope far above the mass of
// the whole machine, so that part of the work is in double precision.
//
// Limits, motors and friction are linear only in pieces. The first solve takes each to be on the piece that
// it was last on, which is nearly always right. If not, Newton's method goes on from there. The velocities
// minimise a convex function, so a line search makes it converge, and makes it safe to stop early.
//
// A body that hangs on one other is eliminated more cheaply. See pins.wide.c and struts.wide.c.
//
// Up to eight machines of one shape are a batch, and are solved side by side in its lanes. Those that differ
// only in their contacts are first made alike. See padding.c.
#pragma once

#include "physics/solver/machine/elimination.h"
#include "physics/solver/solver.h"

// So that no load of the lanes crosses a cache line.
#define SN_LANE_ALIGNED _Alignas(sizeof(sn_lane_floats))

// The two halves of a velocity or an impulse.
typedef enum sn_part { SN_LINEAR, SN_ANGULAR } sn_part;
typedef sn_lane_vec3s sn_lane_twists[2];

// Holds one part of a link's motion rigid.
typedef struct sn_hold {
    enum { SN_HOLDS_NOTHING, SN_HOLDS_ACROSS, SN_HOLDS_ALL } reach;
    SN_LANE_ALIGNED sn_lane_floats slope;
    sn_lane_vec3s free_axis; // if it holds only across that
    sn_lane_vec3s error, aim, impulse, last_impulse;
} sn_hold;

typedef enum sn_law {
    SN_LIMIT,  // and a point of contact
    SN_MOTOR,  // friction is a motor at speed zero
    SN_SPRING, // a motor that is meant to give
} sn_law;

// A term along one direction. Its demand is memory + stiffness * (target - speed), and its impulse is that,
// held between two bounds: a limit can only push, and a motor has only so much force.
typedef struct sn_row {
    sn_law law;
    sn_part part;
    bool has_lever;             // it acts on the linear part, away from the link's anchor
    uint8_t acting;             // a bit for each lane in which it gives anything; with none it is idle
    struct sn_row *next_misfit; // in a line search
    SN_LANE_ALIGNED sn_lane_vec3s direction;
    sn_lane_floats stiffness, target, memory, least, most;
    sn_lane_floats mass;        // of the two bodies alone: what an error in its impulse is measured by
    sn_lane_floats slope, base; // of the piece that the solve takes it to be on
    sn_lane_floats demand, impulse;
    sn_lane_floats last_demand, last_impulse; // before the last solve
    sn_lane_floats weight;                    // in a line search: its change of speed
    sn_lane_vec3s lever;
} sn_row;

// The same for all the directions of one part, with a bound on the length of its impulse.
typedef struct sn_bundle {
    sn_law law;
    sn_part part;
    struct sn_bundle *next_misfit;
    SN_LANE_ALIGNED sn_lane_symmetrics stiffness;
    sn_lane_vec3s target, memory;
    sn_lane_floats mass, bound, is_at_bound;
    sn_lane_symmetrics slope;
    sn_lane_vec3s aim, base;
    sn_lane_vec3s demand, impulse;
    sn_lane_vec3s last_demand, last_impulse;
    sn_lane_vec3s weight;
    sn_lane_floats modelled[2]; // its modelled impulse times its weight, at the two ends of a line search
} sn_bundle;

// Motions are a's relative to b's at the anchor, and impulses are those on a.
typedef struct sn_machine_link {
    sn_block head;
    int nodes[2]; // of a and b; -1 for one that the machine cannot move
    int block;    // of the matrix, if it has both
    bool is_patch, is_pin;
    bool is_in_chain; // it bends freely, between two bodies with one other joint each
    bool can_snap;
    bool drifts;    // a fixed side moves
    uint8_t acting; // a bit for each lane in which it gives anything
    int row_count, bundle_count;
    sn_row *rows;
    sn_bundle *bundles;
    SN_LANE_ALIGNED sn_lane_vec3s levers[2]; // from the centres of mass to the anchor
    sn_lane_twists drift;                    // the motion that it has while its nodes stand still
    sn_lane_twists motion, last_motion;
    sn_hold holds[2];
} sn_machine_link;

typedef struct sn_node {
    float *bodies[SN_LANES]; // the solver's
    int32_t indices[SN_LANES];
    int joint_count, link_count;
    sn_machine_link *pin; // that it hangs by, if it can be eliminated cheaply
    bool is_leaf; // that is a point constraint and its only link, so its pivot is just its own inertia
    SN_LANE_ALIGNED sn_lane_floats mass;
    sn_lane_vec3s moments;
    sn_lane_vec3s first_center;     // from the batch's origin
    sn_lane_quats first_axes, axes; // principal, when the step began and now
    sn_lane_twists freedom;         // 0 along a locked axis, else 1
    sn_lane_symmetrics first_inertia;
    sn_lane_symmetrics inertia;                      // with what `steadying` adds
    sn_lane_vec3s strain, steadying, last_steadying; // see nodes.wide.c
    sn_lane_twists incoming;  // its velocity and its angular momentum without the links
    sn_lane_vec3s own_torque; // the impulse of its gyroscopic torque and its steadying
    sn_lane_twists solved, last_solved;
    sn_lane_twists given;                  // what the links have added to its velocity in this substep
    sn_lane_vec3s last_spin, assumed_spin; // in the last substep; for the curvature of this one
    sn_lane_vec3s owed_torque;
} sn_node;

enum { SN_PIVOT_DOUBLES = 27, SN_BLOCK_DOUBLES = 36 }; // of the matrix, for each lane

typedef struct sn_batch {
    int count; // of machines. The other lanes repeat the first, and their results are dropped
    const struct sn_machine *machines[SN_LANES];
    const sn_elimination *plan;
    sn_node *nodes;
    sn_machine_link **links;
    int link_count;
    char *link_memory;
    double *matrix;
    bool has_loops, has_bundles, has_wheels, can_snap;
    bool is_friction_stale; // its bounds have changed since the last solve
    bool has_moved;         // since its links were placed
    bool has_solved;        // in this step
    uint8_t unfactored;     // a bit for each lane whose slopes have changed since they were factored
    bool is_relaxing;       // the terms then give what they add to the impulses of the substep
    bool has_pushed;        // a limit or contact is giving speed to undo an overlap
    SN_LANE_ALIGNED sn_lane_floats
        is_consistent;           // 1 if its joints allow the velocities that it began the step with
    sn_lane_floats follows_arcs; // 0 in a substep for which they cannot be found
    sn_lane_floats masses[2];    // of the whole machine: its mass, and a bound on its moments of inertia
    sn_lane_floats lightest[2];  // the least mass and moment of its bodies
    sn_lane_vec3s origin;
    sn_lane_floats surplus; // of energy. See energy.wide.c
    sn_lane_floats gain;    // of kinetic energy, from all of this step's solves
    sn_solver_body unused;  // what the lanes beyond `count` write to
} sn_batch;

typedef struct sn_machines {
    sn_batch **batches;
    int batch_count;
    sn_constraint_list joints, contacts; // those that are left to iteration
} sn_machines;

typedef void sn_batch_kernel(const sn_solver *solver, sn_batch *batch);

typedef struct sn_machine_kernels {
    sn_batch_kernel *prepare;
    sn_batch_kernel *predict, *correct; // before and after the iterated constraints
    sn_batch_kernel *follow;            // once the bodies have moved; after the last substep it also stores
} sn_machine_kernels;

SN_WIDE_DECLARE(extern const sn_machine_kernels, sn_machine_passes, );

// Sorts the step's joints, and the contacts that they need, into batches.
sn_machines sn_find_machines(sn_step *step);
// Makes a batch's nodes and links in the memory that it was given. Any thread may.
void sn_fill_batch(const sn_step *step, sn_batch *batch);
