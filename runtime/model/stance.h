// How a humanoid stands: the pose that retargeting measures its motion from.
#pragma once

#include "model/arena.h"

#include <sinew/model/model.h>

typedef struct sn_stance {
    sn_transform *joints; // in model space
    float leg_length;
    float ankle_height;  // above the ground of its clips
    bool has_level_feet; // they were taken from clips, so they are flat however wide apart the legs are
} sn_stance;

// Returns false when out of memory.
bool sn_find_stance(const sn_model *model, sn_stance *stance, sn_arena *scratch);

// The ankle in the space of its shin. A leg without a foot gets a shin as long as its thigh.
sn_vec3 sn_ankle_in_shin(const sn_model *model, int side);
