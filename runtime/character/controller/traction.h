// Walking while something holds the character. It then has momentum like any body, and its legs change that
// by no more than their strength and the friction under its feet allow.
#pragma once

#include "character/controller/controller.h"

// Horizontal m/s, relative to the ground.
typedef struct sn_traction {
    sn_vec3 velocity;
    sn_vec3 wanted;
    sn_vec3 drive;    // what the legs add to the velocity in this tick
    float lift;       // m/s upwards that the last step's pull would have given it
    sn_vec3 reaction; // what the ground took in the last tick, beyond its weight
} sn_traction;

sn_traction sn_begin_traction(const sn_controller *controller);

// Gives its momentum back to the controller.
void sn_end_traction(sn_traction *traction, sn_controller *controller);

// On any thread: the travel to order in this tick, in place of `wanted`. Both are in metres.
sn_vec3 sn_travel_by_traction(sn_traction *traction, sn_controller *controller, const sn_environment *env,
                              const sn_figure *figure, sn_vec3 wanted);

// Before the step, on the stepping thread: the feet push a loose body under them the other way.
void sn_push_off_ground(const sn_traction *traction, const sn_controller *controller,
                        const sn_environment *env, const sn_figure *figure);

// After the step: adds what has touched the capsule to a pull.
void sn_add_contacts(const sn_controller *controller, const sn_environment *env, const sn_figure *figure,
                     sn_vec3 *change, sn_vec3 *shift);

// After the step, on any thread, in place of sn_controller_read. The pull has changed its velocity by
// `change` and moved it by `shift`; the ground holds as much of that as it can.
void sn_take_pull(sn_traction *traction, sn_controller *controller, const sn_environment *env,
                  sn_figure *figure, sn_vec3 change, sn_vec3 shift);
