// A runner has no time to plan steps, and its clips know the rhythm. So its feet swing as they do, and are
// set down farther the way that it is thrown, as in SIMBICON (Yin et al., 2007).
#pragma once

#include "character/balance/run_cycle.h"
#include "character/balance/stepping.h"

// m/s, for a person.
#define SN_BRISK_WALK 1.9f // the fastest that planned steps go
#define SN_RUNNING_SPEED 2.3f

typedef struct sn_run {
    sn_vec3 offsets[2]; // of the ankles from the pelvis, as the clips had them in the last tick
    sn_vec3 shifts[2];  // what is added to those
    float grounds[2];   // the Y that each foot keeps its height over, from the level under the hips
    float warp;         // from 0 to 1: how far the swing of the clips has been turned the way that it goes
    sn_run_cycle cycle;
    float own;    // from 0 to 1: how far that has replaced the clips
    float height; // of the pelvis, likewise
} sn_run;

sn_run sn_begin_run(const sn_senses *senses);

// In place of sn_plan_steps. Returns the upward acceleration that makes the pelvis bounce as the clips do.
// `stride` is the velocity at which the clips step.
float sn_plan_run(sn_run *run, sn_gait *gait, const sn_senses *senses, const sn_pendulum *pendulum,
                  sn_vec3 stride);
