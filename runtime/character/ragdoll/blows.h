// What a blow does to a ragdoll's limbs.
#pragma once

#include "character/ragdoll/state.h"

typedef struct sn_blow {
    sn_vec3 impulse, point;
    bool has_point;
} sn_blow;

// What the last step's collisions did to the capsule.
typedef struct sn_knock {
    sn_vec3 change; // of velocity
    sn_vec3 point, normal;
    float impulse; // of the hardest new contact, which gave `point`; else 0
} sn_knock;

// False, with nothing done, if the blow falls on a limb that is not free, or `ragdoll` is NULL.
bool sn_strike_limbs(const sn_ragdoll *ragdoll, const sn_environment *env, const sn_figure *figure,
                     const sn_blow *blow);

// For a new ragdoll whose capsule has just been knocked.
void sn_turn_with_knock(const sn_ragdoll *ragdoll, const sn_environment *env, const sn_figure *figure,
                        const sn_knock *knock);

// N s: the change in the free limbs' momentum since the last step, whichever call caused it.
float sn_impulse_since_step(const sn_ragdoll *ragdoll, const sn_environment *env);
