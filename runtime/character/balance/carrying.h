// A load that it bears is balanced as a part of the body, so the forces between the two cancel. Whatever else
// is tied to it is a pull from outside.
#pragma once

#include "character/balance/motors.h"
#include "character/ragdoll/tether.h"

typedef struct sn_carrying {
    float bearing;       // N: how much of its weight is on the body, smoothed
    float share;         // from 0 to 1: how much of the load it has taken up
    sn_vec3 stoop;       // the rotation vector by which its trunk leans away from that
    float closeness;     // 1 while what is tied to it presses on it, and less the longer ago that was
    bool is_trailing;    // it is in its hands, and partly on the ground
    bool is_holding_off; // it is in both hands, and too heavy to pick up
    bool has_cart;       // and it is neither a character nor immovable
    bool has_door;       // it stands beside something mounted that it holds, and not on it
    sn_links cleared;    // see sn_clear_legs
    // Of the load, in this tick.
    float mass; // kg that it has taken up
    sn_vec3 center;
} sn_carrying;

// Adds the load to the senses, and to `laden`, a copy of the anatomy that then stands in for it.
void sn_take_up_load(sn_carrying *carrying, sn_senses *senses, sn_anatomy *laden);

// Sets the back, and the neck or arms, against the load's weight and inertia.
void sn_bear_load(sn_motor *motors, const sn_senses *senses, const sn_carrying *carrying);

// A cart that is pushed slews away from the push, as a broom topples from a palm. Returns the velocity that
// gets behind it, so that it turns to go at `velocity`.
sn_vec3 sn_steer_cart(const sn_carrying *carrying, const sn_senses *senses, sn_vec3 velocity);

// On the stepping thread: makes these bodies, and no longer those of the last call, pass through its legs. A
// person shifts a load out of the way of each knee, and a simulated one would trip over it.
void sn_clear_legs(sn_carrying *carrying, const sn_links *load, const sn_anatomy *anatomy,
                   const sn_ragdoll *ragdoll, const sn_environment *env);
