// What each joint is asked to do in a tick, and the drive that does it.
#pragma once

#include "character/balance/senses.h"

typedef struct sn_tension {
    float rate;    // rad/s, for a person: the natural frequency of the limb and all below it
    float damping; // a ratio
    float power;   // the most torque, as a share of the body's weight on Earth times its height
} sn_tension;

typedef struct sn_motor {
    sn_quat aim;      // the joint's frame in its parent's
    sn_vec3 velocity; // rad/s, in the parent's frame
    sn_tension tension;
    float added_inertia; // kg m^2 that it moves besides its own limbs
    bool may_strain;     // its limits give way to the aim
    // What acts on the limb besides its joints, and its muscles are to cancel: in the world, about its
    // centre.
    sn_vec3 force, torque;
} sn_motor;

// The aims of a chain's three joints, and where they put its middle limb.
typedef struct sn_reach {
    sn_quat upper, lower;
    sn_quat lower_rotation; // of that limb's body, in the world
} sn_reach;

// Puts a chain's last joint as near to `target` as it goes, when the limb that it hangs from is at `base`.
// The knee or elbow points as nearly as it can the way that the clips have it, and is bent by at least
// `least_bend` radians. It is then turned by `swivel` radians about the line to the target.
sn_reach sn_reach_for(const sn_ragdoll *ragdoll, const sn_chain *chain, sn_transform base, sn_vec3 target,
                      float least_bend, float swivel);

// Adds a turn, as a rotation vector in the world, to a limb's aim.
void sn_turn_aim(sn_motor *motors, const sn_senses *senses, int limb, sn_vec3 turn);

// Aims a joint at where it is, which leaves only its damping.
void sn_hold_still(sn_motor *motors, const sn_senses *senses, int limb);

// Replaces the drives that sn_aim_limbs worked out.
void sn_set_motors(sn_ragdoll *ragdoll, const sn_senses *senses, const sn_motor *motors);
