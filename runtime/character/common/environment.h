// What the parts of every character share: memory, the physics world and the current timestep.
//
// A game can destroy a character's bodies and joints through their ids, and can send a pose out of the world.
// So a call that changes one of them may be refused. Where such a call passes NULL for its error, the refusal
// is expected and that body is left out.
#pragma once

#include <sinew/core/context.h>
#include <sinew/core/math.h>
#include <sinew/physics/ids.h>

typedef struct sn_environment {
    const sn_context *context;
    sn_heap *heap;
    sn_world *world;
    float dt; // seconds: of this tick, or between ticks of the last
    int substeps;
    sn_vec3 gravity; // m/s^2
    bool stepping;   // a stage of the tick is running
} sn_environment;

// Sets the timestep, and reads the world's gravity and substeps.
void sn_refresh_environment(sn_environment *env, float dt);
