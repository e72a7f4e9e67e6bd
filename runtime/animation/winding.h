// Two rotations can be blended either way round, and the shorter way changes sides when they pass through
// being half a turn apart. Windings remember the way of the few joints that are near or past that, so that a
// blend goes on as it began.
#pragma once

#include <sinew/animation/pose.h>

enum { SN_MAX_WINDINGS = 12 }; // any more joints take the shorter way

// Rotations whose cosine is above this, which is 140 degrees apart, need no winding.
#define SN_WINDING_COSINE 0.34f

typedef struct sn_winding {
    uint32_t blend; // which of its owner's blends
    uint16_t joint;
    bool was_used; // in this evaluation
    // From the one rotation to the other, with a negative w the long way round. While it unwinds: what is
    // still to be added to the shorter way's result.
    sn_quat turn;
    float unwinding; // seconds left; 0 while it holds its way
    float mixture;   // weight * (1 - weight) when it began to unwind
} sn_winding;

typedef struct sn_windings {
    int count;
    sn_winding items[SN_MAX_WINDINGS];
} sn_windings;

// Blends `pose` towards `to`, as sn_pose_blend does but for the way round.
void sn_blend_wound(sn_pose *pose, const sn_pose *to, float weight, const float *mask, sn_windings *windings,
                    uint32_t blend);

// After an evaluation: forgets the blends that it did not make, and lets `seconds` pass.
void sn_windings_age(sn_windings *windings, float seconds);
