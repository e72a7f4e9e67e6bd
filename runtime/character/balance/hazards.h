// What makes a steady character go to physics before anything has touched its limbs. None of it decides
// whether it falls.
#pragma once

#include "character/controller/controller.h"

typedef struct sn_lookout {
    float jolt;         // m/s that recent knocks have given it, fading
    float shaken_time;  // seconds for which its ground has been accelerating hard
    float crowded_time; // seconds for which something slow and heavy has been about to push it
    sn_body_id ground;  // in the last tick
    sn_vec3 ground_velocity;
    sn_vec3 walked;     // m/s: what its walking would be, if it had only friction to change it with
    sn_vec3 skid;       // m/s that the body would have beyond the capsule's, by that or by a hard landing
    sn_shape *shins;    // an upright capsule, which finds what it would trip on; NULL until it first runs
    float shins_height; // of the figure that it was made for
} sn_lookout;

void sn_clear_lookout(sn_lookout *lookout, sn_heap *heap);

// On the stepping thread, after the figure has changed.
void sn_fit_lookout(sn_lookout *lookout, sn_heap *heap, const sn_figure *figure);

// Adds a knock in m/s, and returns whether the recent ones together would show, and exceed `allowance`.
bool sn_feel_jolt(sn_lookout *lookout, const sn_figure *figure, float speed, float allowance);

// On any thread, once the controller has moved.
bool sn_see_hazard(sn_lookout *lookout, const sn_controller *controller, const sn_environment *env,
                   const sn_figure *figure, const sn_surroundings *around);
