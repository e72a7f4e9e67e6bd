// A run of its own, for legs whose clips have stopped running while the body still goes too fast to walk.
#pragma once

#include "character/balance/senses.h"

typedef struct sn_run_cycle {
    float phase; // from 0 to 1. The left foot lands at 0, and the right at a half
} sn_run_cycle;

// The cycle in which the foot that is farther along `way` is about to land.
sn_run_cycle sn_join_run_cycle(const sn_senses *senses, sn_vec3 way);

void sn_advance_run_cycle(sn_run_cycle *cycle, const sn_senses *senses);

// Keeps it in step with a foot that the clips have planted.
void sn_match_run_cycle(sn_run_cycle *cycle, const sn_senses *senses, int side, sn_vec3 velocity);

// Where a foot is: horizontally from under its hip, and up from the ground.
sn_vec3 sn_run_cycle_foot(const sn_run_cycle *cycle, const sn_senses *senses, int side, sn_vec3 velocity);
