// A world of rigid bodies. All of its state lives in the context's heap, and the same calls give
// the same bits for every thread count and SIMD path.
#pragma once

#include <sinew/core/context.h>
#include <sinew/core/error.h>
#include <sinew/core/math.h>
#include <sinew/physics/ids.h>

#include <stdbool.h>
#include <stdint.h>

#define SN_MAX_SUBSTEPS 64
#define SN_MAX_COORDINATE 1.0e5f // metres from the origin, along each axis
#define SN_MAX_SPEED 1.0e4f      // m/s, and rad/s

// How moving bodies find each other. The choice changes the speed and never the result.
typedef enum sn_broad_phase_type {
    SN_BROAD_PHASE_TREE,
    SN_BROAD_PHASE_SWEEP,
    SN_BROAD_PHASE_GRID
} sn_broad_phase_type;

typedef struct sn_world_def {
    sn_vec3 gravity; // m/s^2
    int substeps;    // solver passes per step, 1 to SN_MAX_SUBSTEPS
    sn_broad_phase_type broad_phase;
    float extent; // metres from the origin along any axis; a body that passes it is stopped and reported
} sn_world_def;

// What the last step did. It belongs to the caller, so that timings never enter the heap.
typedef struct sn_step_profile {
    double broad_phase_ms, narrow_phase_ms, solver_ms, continuous_ms, sleep_ms, total_ms;
} sn_step_profile;

typedef struct sn_world_stats {
    uint32_t bodies;
    uint32_t awake;    // dynamic and kinematic bodies that are not asleep
    uint32_t pairs;    // bodies whose fattened bounds overlap
    uint32_t contacts; // pairs that touch, asleep or awake
    uint32_t joints;
    uint32_t sleeping_islands;
} sn_world_stats;

// Asked whether `self` collides with `other`; the unit normal points towards `self`. It runs on the
// stepping thread, in a fixed order, and may read the world but not change it. It is asked in every
// step in which the two touch; after a false they pass through each other until they have parted.
typedef bool sn_contact_filter(void *user, sn_body_id self, sn_body_id other, sn_vec3 normal);

sn_world_def sn_default_world_def(void);

// The context must outlive the world.
sn_world *sn_world_create(const sn_context *context, const sn_world_def *def, sn_error *error);
void sn_world_destroy(sn_world *world);

sn_world_def sn_world_describe(const sn_world *world);

// Changes whatever differs from sn_world_describe. New gravity wakes every body.
bool sn_world_update(sn_world *world, const sn_world_def *def, sn_error *error);

// Sets the one filter, which is asked for bodies that have SN_WANT_FILTER. NULL removes it.
void sn_world_set_filter(sn_world *world, sn_contact_filter *filter, void *user);

// Advances by dt seconds, which should be the same every time; a dt that is not positive and finite
// does nothing. `profile` may be NULL.
void sn_world_step(sn_world *world, float dt, sn_step_profile *profile);

// True inside a contact filter, where every call that would change the world is refused.
bool sn_world_is_stepping(const sn_world *world);

sn_world_stats sn_world_get_stats(const sn_world *world);

// A digest of the pose, velocity and sleep state of every body, and the impulse of every joint.
uint64_t sn_world_hash(const sn_world *world);

// Checks every internal invariant, slowly, and names the first that is broken.
bool sn_world_validate(const sn_world *world, sn_error *error);
