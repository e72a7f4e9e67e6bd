// The bounce of one patch, by Newton's rule. The impulse is that of the moment of impact, and the bodies are
// moved back by what it would add until then, so that they end the substep where they would have.
#pragma once

#include "physics/solver/solver.h"

typedef struct sn_blow {
    const sn_solver *solver;
    sn_patch *patch;
    int32_t indices[2];
    sn_solver_body *bodies[2];
    float reach; // seconds ahead
} sn_blow;

// Seconds until the first of its points strikes; INFINITY if none bounces within the reach.
float sn_time_of_blow(const sn_blow *self);
// Of the point that strikes then.
float sn_speed_of_blow(const sn_blow *self);
// Returns the impulse along the normal.
float sn_rebound(const sn_blow *self);
