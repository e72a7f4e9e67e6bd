// Dragging a body with the mouse: for one tick, a soft spring draws a point of it towards a target.
#pragma once

#include <sinew/core/handle.h>
#include <sinew/core/math.h>
#include <sinew/simulation/simulation.h>

typedef struct sn_pull {
    sn_handle body;
    sn_vec3 point;  // in the body's own space
    sn_vec3 target; // world space
} sn_pull;

bool sn_pull_valid(const sn_pull *pull);

// Does nothing to a body that is gone or cannot be pushed.
void sn_pull_apply(const sn_pull *pull, sn_simulation *simulation);
