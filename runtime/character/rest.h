// Bringing a ragdoll to rest.
//
// Capsules roll where flesh would flatten and stick, so left alone a body can creep for many seconds, and
// drag only makes that last longer. A limp body that is slow to fall is therefore tipped over; one that lies
// in one place is stiffened by degrees, and then braked until it sleeps.
#pragma once

#include "character/landing.h"

typedef struct sn_rest {
    float lying_time;       // seconds that it has been limp on the ground, in one place
    sn_vec3 wander;         // how far it has moved over the ground in that time
    bool may_brake;         // drag is against the world, so it is of no use on ground that moves; nor on ice
    float stiffness, brake; // from 0 to 1, as the bodies and joints have them
    float down_time;        // seconds on the ground since it began to fall
    bool is_tipping;
    sn_landing landing;
    float still_time;
    bool settled, just_settled;
} sn_rest;

void sn_restart_rest(sn_rest *rest);

// After the step, on any thread. It also sets the velocity of a character that is a whole ragdoll.
void sn_watch_for_rest(const sn_cast *cast, sn_character *character);

// Before the step: gives the bodies and joints the drag and friction that are due.
void sn_stiffen_limbs(sn_cast *cast, sn_character *character);

float sn_limb_friction(const sn_character *character, int index); // N m
