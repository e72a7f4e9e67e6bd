// A body that has no room where it lies drags itself to where it has, in pulls: one hand reaches ahead, then
// the other, and the body follows. Lengths are a posture's, and times a person's.
#pragma once

#include <sinew/core/math.h>

// In the space of the place where it will stand.
typedef struct sn_shuffle {
    sn_vec3 hips;  // where the animation begins with them
    sn_vec3 shift; // horizontally from there to where they lie
    float turn;    // radians about them, likewise
} sn_shuffle;

typedef enum sn_shuffler { SN_SHUFFLE_LEFT_HAND, SN_SHUFFLE_RIGHT_HAND, SN_SHUFFLE_BODY } sn_shuffler;

// Whether it is under way at a time since the body began to get up. The animation waits meanwhile.
bool sn_is_shuffling(const sn_shuffle *shuffle, float time);

// Takes a part from where the animation has it to where it is at that time.
sn_transform sn_shuffle_offset(const sn_shuffle *shuffle, sn_shuffler part, float time);
