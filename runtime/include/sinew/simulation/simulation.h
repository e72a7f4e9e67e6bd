// Everything that advances with the tick: the world, its characters, the camera and the input. It all lives
// in the context's heap, so a snapshot of that heap is a snapshot of the simulation.
//
//     sn_simulation_begin_tick(simulation);   // queued input takes effect
//     ...                                     // the game reads input and moves things
//     sn_simulation_step(simulation);         // animation and physics
//     ...                                     // the game reads the events of the world and the cast
//     sn_simulation_end_tick(simulation);     // the camera follows
#pragma once

#include <sinew/core/context.h>
#include <sinew/core/error.h>
#include <sinew/simulation/input.h>

#include <stdint.h>

// Builds with the same simulation version give the same hashes for the same inputs. It goes up with any
// release whose golden hashes differ from those of the release before.
#define SN_SIMULATION_VERSION 2

typedef struct sn_simulation sn_simulation;
typedef struct sn_world sn_world;
typedef struct sn_cast sn_cast;

// The context must outlive the simulation, which ends with its heap. NULL if the heap is full.
sn_simulation *sn_simulation_create(sn_context *context);

sn_world *sn_simulation_world(const sn_simulation *simulation);
sn_cast *sn_simulation_cast(const sn_simulation *simulation);
sn_input *sn_simulation_input(const sn_simulation *simulation);

typedef struct sn_simulation_settings {
    double tick_rate; // ticks per simulated second, 1 to 1000
    int substeps;     // of the physics step, 1 to 64
} sn_simulation_settings;

sn_simulation_settings sn_simulation_get_settings(const sn_simulation *simulation);
bool sn_simulation_configure(sn_simulation *simulation, sn_simulation_settings settings, sn_error *error);

// Milliseconds spent in each part of one step.
typedef struct sn_step_times {
    double posing_ms; // animation before the physics step
    double physics_ms;
    double following_ms; // animation after it: ragdolls, springs and attachments
} sn_step_times;

void sn_simulation_begin_tick(sn_simulation *simulation);
sn_step_times sn_simulation_step(sn_simulation *simulation);
void sn_simulation_end_tick(sn_simulation *simulation);

// While paused, ticks and input go on, but the step does nothing and time stands still.
void sn_simulation_set_paused(sn_simulation *simulation, bool paused);
bool sn_simulation_paused(const sn_simulation *simulation);

// Whether the latest tick moved the world. If not, there are no new events and nothing to interpolate.
bool sn_simulation_stepped(const sn_simulation *simulation);

uint64_t sn_simulation_tick(const sn_simulation *simulation);  // ticks finished
uint64_t sn_simulation_steps(const sn_simulation *simulation); // those of them that were not paused
double sn_simulation_time(const sn_simulation *simulation);    // simulated seconds
double sn_simulation_dt(const sn_simulation *simulation);      // seconds per tick

// A digest of all physics and animation state, the same on every machine, thread count and SIMD path.
uint64_t sn_simulation_hash(const sn_simulation *simulation);
