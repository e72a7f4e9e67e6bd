// What moving parts of the level do to a capsule: they carry it, push it, and crush it when it has nowhere to
// go. A crushed capsule stays where it is, and the body passes into it.
#pragma once

#include "character/controller/mover.h"

enum { SN_MAX_CRUSHERS = 4 };

typedef struct sn_crusher {
    sn_body_id body;
    sn_vec3 point, normal; // as it first bore on the capsule
} sn_crusher;

typedef struct sn_squeeze {
    int count;
    sn_crusher crushers[SN_MAX_CRUSHERS];
    bool is_held; // by a crusher under its feet: it cannot move at all
} sn_squeeze;

// The farthest that a kinematic body other than its ground moves near the capsule in this tick, in metres.
float sn_level_motion(const sn_mover *mover);

// Takes the mover through one tick of the level's motion, in which its ground carries it by `carried`.
// Crushers are dropped from `around`, which must be the mover's, until they have let go.
void sn_yield_to_level(sn_squeeze *squeeze, sn_mover *mover, sn_surroundings *around, sn_vec3 carried);

void sn_skip_crushers(const sn_squeeze *squeeze, sn_surroundings *around);

// The part of a horizontal move that leads no deeper into a crusher.
sn_vec3 sn_squeezed_move(const sn_squeeze *squeeze, sn_vec3 move);
