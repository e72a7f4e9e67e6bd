// Sequential impulses with soft constraints and substeps (Catto, "Solver2D"). Each substep integrates
// velocities, solves with a bias that pushes overlaps apart, integrates positions, and solves again without
// the bias, so that the push leaves no energy behind.
//
// Warm starting is a pass over the constraints only in the first substep. Later, what it would add to a body
// is exactly what the constraints added in the substep before, so the body carries that over itself.
#pragma once

#include "core/simd.h"
#include "physics/world.h"

enum { SN_LANES = SN_MAX_WIDTH };

static inline int sn_blocks_for(int lanes)
{
    return (lanes + SN_LANES - 1) / SN_LANES;
}

// A contact along which its bodies give less than this part of what the heavier would with no axis locked is
// jammed.
#define SN_LEAST_GIVE 0.02f

// The frequency of a contact, as a fraction of the substep rate. With two passes a substep, a tall stack
// rings without end once its contacts pass sqrt(2) / (2 pi), or 0.225.
#define SN_CONTACT_STIFFNESS 0.2f

#define SN_CLOSED_GAP 2e-5f    // metres: what rounding may leave of a gap that a substep has closed
#define SN_MAX_PUSH_SPEED 3.0f // m/s at which overlaps are pushed apart

// The first cache line is all that the passes touch.
typedef struct sn_solver_body {
    sn_vec3 velocity;
    float unused_1;
    sn_vec3 angular_velocity;
    float unused_2;
    sn_vec3 shift; // since the step began
    float unused_3;
    sn_vec3 spin; // the sum of the substeps' rotation vectors
    float unused_4;
    sn_quat turn; // the same rotation, exactly
    sn_vec3 inverse_mass;
    float inverse_inertia[6]; // xx, yy, zz, xy, xz, yz
    float lightness;          // the inverse mass that it would have with no axis locked
    float unused_5[2];
} sn_solver_body;

// One number, vector or rotation for each lane of a block.
typedef float sn_lane_floats[SN_LANES];
typedef sn_lane_floats sn_lane_vec3s[3], sn_lane_quats[4], sn_lane_symmetrics[6];

typedef struct sn_body_block {
    sn_lane_vec3s free_velocity, free_angular_velocity; // before this substep's constraints
    sn_lane_vec3s kick, angular_kick;                   // what forces add in a substep
    sn_lane_floats retained, angular_retained;          // what damping leaves
    sn_lane_quats axes;                                 // principal, when the step began
    sn_lane_vec3s moments;                              // as fractions of the largest
    bool any_tumbles;                                   // whether some lane's moments differ
    uint8_t rods;                                       // a bit for each lane; see rods.c
    char padding[30];
} sn_body_block;

// What every block of constraints starts with. No two lanes of all the blocks of one colour share a body.
typedef struct sn_block {
    // Stands in for whatever does not move, and for both bodies of an unused lane. With no inverse mass it
    // stays zero.
    sn_solver_body ground;
    float *a[SN_LANES], *b[SN_LANES];
    uint32_t items[SN_LANES]; // an unused lane repeats the first
    uint8_t count, kind;
    uint16_t features;
    uint8_t lane_features[SN_LANES]; // of patches
    bool is_dozing;                  // see contacts.wide.c
    bool fetches_ahead;              // there are too many blocks for the cache, and more follow this one
    bool starts_color;
    char padding[17];
} sn_block;

// A spring and damper as an implicit constraint: impulse = -mass_scale * mass * (speed + rate * error)
// - impulse_scale * the impulse so far. It is stable at any stiffness. The three coefficients are Erin
// Catto's ("Soft Constraints", GDC 2011, and "Solver2D").
typedef struct sn_softness {
    float rate, mass_scale, impulse_scale;
} sn_softness;

static inline sn_softness sn_soften(float hertz, float damping, float h)
{
    float omega = 2 * SN_PI * hertz, drag = sn_maxf(2 * damping + h * omega, 1e-9f),
          stiffness = sn_maxf(h * omega * drag, 1e-12f);
    return (sn_softness){omega / drag, stiffness / (1 + stiffness), 1 / (1 + stiffness)};
}

sn_softness sn_joint_softness(float h);

typedef struct sn_solver {
    sn_step *step;
    float h; // the length of a substep
    int substep;
    sn_softness contact_softness, ground_softness, joint_softness;
    sn_body_block *body_blocks;
    int doze_substeps; // between two looks at contacts that are apart; it divides the number of substeps
    int substeps;
} sn_solver;

// Works on the blocks from `begin` up to `end`. Blocks lie in memory in the order of their list.
typedef void sn_block_kernel(const sn_solver *solver, sn_block *const *blocks, int begin, int end);

typedef struct sn_constraint_kernels {
    size_t (*block_size)(int kind, unsigned features);
    sn_block_kernel *prepare, *warm_start, *solve, *relax, *store;
    sn_block_kernel *tighten; // joints only: solves again those that a heavy load has stretched
    // A block of joints has one kind only. One of contacts takes the highest kind of its lanes.
    bool are_for_joints;
} sn_constraint_kernels;

typedef struct sn_body_kernels {
    void (*integrate_velocities)(const sn_solver *solver, int begin, int end);
    void (*integrate_positions)(const sn_solver *solver, int begin, int end);
} sn_body_kernels;

SN_WIDE_DECLARE(extern const sn_constraint_kernels, sn_contact_kernels, );
SN_WIDE_DECLARE(extern const sn_constraint_kernels, sn_joint_kernels, );
SN_WIDE_DECLARE(extern const sn_body_kernels, sn_integrators, );

// Constraints in blocks, and the blocks in colours.
typedef struct sn_schedule {
    const sn_constraint_kernels *kernels;
    sn_block **blocks;
    int block_count;
    int *color_starts; // one more than there are colours
    int color_count;
    bool *starts_color; // by block
    unsigned features;  // of all its constraints
    bool outgrows_cache;
    sn_constraint *sorted;
    int *block_starts; // in `sorted`; one more than there are blocks
} sn_schedule;

sn_schedule sn_schedule_constraints(const sn_step *step, sn_constraint_list list,
                                    const sn_constraint_kernels *kernels);
// The same, but the caller gives each block its memory.
sn_schedule sn_color_constraints(sn_scratch *scratch, int body_count, sn_constraint_list list,
                                 const sn_constraint_kernels *kernels);
size_t sn_block_size(const sn_schedule *schedule, int index);
// Fills the blocks from `begin` up to `end`.
void sn_prepare_blocks(const sn_solver *solver, const sn_schedule *schedule, int begin, int end);
// Prepares and warm starts them all in one pass. That changes the bodies, so it prepares from a copy.
void sn_start_blocks(const sn_solver *solver, const sn_schedule *schedule, sn_solver_body *as_loaded);
// The last pass, which also stores each block while it is still in the cache.
void sn_finish_blocks(const sn_solver *solver, const sn_schedule *schedule, int begin, int end);

SN_WIDE_DECLARE(void, sn_load_body_blocks, (const sn_solver *solver, int begin, int end));
// Bounces what meets within the next `reach` seconds: a substep, or none at the end of the step.
void sn_bounce(const sn_solver *solver, float reach);

typedef struct sn_rods {
    int32_t *places; // among the step's bodies
    int count;
} sn_rods;

// Once these blocks of bodies are loaded. `places` has room for all their bodies.
sn_rods sn_take_rods(const sn_solver *solver, int begin, int end, int32_t *places);
// After the last substep.
void sn_swing_rods(const sn_step *step, sn_rods rods);

// Leaves its results in step->solved, the patches and the joints.
void sn_solve(sn_step *step);
