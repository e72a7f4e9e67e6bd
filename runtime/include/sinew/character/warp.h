// Warping bends the root motion of the clip that a character is playing, so that it arrives at a given place:
// on a ledge, over a wall, in front of an opponent. Its capsule still collides on the way.
#pragma once

#include <sinew/character/character.h>

typedef struct sn_warp_def {
    sn_vec3 position; // world space
    bool has_yaw;
    float yaw;
    int joint; // what arrives there; -1 for the feet
    float by;  // the time of the clip at which it does, in seconds
} sn_warp_def;

sn_warp_def sn_default_warp_def(void);

// Replaces any warp before. It ends at its time, at a teleport, or when another clip or state starts. Until
// then it overrules sn_character_move and, if it has a yaw, sn_character_face.
bool sn_character_warp(sn_cast *cast, sn_character_id id, const sn_warp_def *def, sn_error *error);
bool sn_character_is_warping(const sn_cast *cast, sn_character_id id);
