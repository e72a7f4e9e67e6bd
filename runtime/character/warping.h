// The state of a warp, and its part in a tick.
#pragma once

#include "character/common/figure.h"
#include <sinew/animation/animator.h>
#include <sinew/character/warp.h>

// What a tick asks of the body, in world space.
typedef struct sn_step {
    sn_vec3 travel;
    float turn;
    bool lifts;     // travel.y takes the place of gravity
    bool holds_yaw; // the game's order to face is overruled
} sn_step;

typedef struct sn_warp {
    sn_warp_def def;
    sn_vec3 offset;  // of what arrives, in model space at the time of arrival
    bool climbs;     // it decides the height too, and does not leave that to the ground
    float owed_lift; // metres that have left the pose, and that the body has yet to rise
    float turned;    // radians that it has added to the clip's turn
    sn_vec3 moved;   // metres from where the warp that it replaced was aimed, until the next tick
    bool is_first;   // it has had no tick, and replaced no warp
    sn_step step;    // of this tick
} sn_warp;

// After the animator's step, in which `root` came out: works out `warp->step`. Returns false if the warp is
// over. `carrying` is the velocity of what carries the body.
bool sn_advance_warp(sn_warp *warp, sn_animator *animator, const sn_figure *figure, sn_root_motion root,
                     sn_vec3 carrying, float dt);
