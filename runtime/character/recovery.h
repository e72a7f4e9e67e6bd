// From ragdoll back to animation: finding room to stand, lining a clip up with the body, and the blend.
#pragma once

#include "character/internal.h"

typedef struct sn_recovery {
    sn_pose from; // as physics left it
    float *mask;  // a partial ragdoll's joints, or NULL
    float time, fade;
    bool is_rising; // a get-up clip is playing
    float lying;    // 1 while the hips are on the ground, 0 once they are up
    sn_vec3 normal; // of the ground, smoothed
    float from_depth;
    sn_vec3 detours[SN_MAX_LIMBS]; // see sn_blend_above_floor
} sn_recovery;

bool sn_has_room_to_stand(const sn_cast *cast, const sn_character *character);

// Blends to whatever the animator is playing. It stands where it lies if there is no room.
void sn_end_ragdoll(sn_cast *cast, sn_character *character, float fade, bool is_rising);

// On any thread: lays a rising pose on the slope, and blends from the ragdoll.
void sn_blend_recovery(const sn_cast *cast, sn_character *character);

// Before posing: frees a recovery that is over.
void sn_retire_recovery(sn_cast *cast, sn_character *character, const sn_animator_status *status);
void sn_destroy_recovery(sn_cast *cast, sn_character *character);
