// What drawing, cameras and overlays read. `alpha` runs from 0, the tick before, to 1, the latest; nothing
// is interpolated across a teleport.
#pragma once

#include <sinew/character/character.h>

sn_transform sn_character_transform_at(const sn_cast *cast, sn_character_id id, float alpha);

sn_transform sn_character_joint_at(const sn_cast *cast, sn_character_id id, int joint, float alpha);

// Fills one matrix for each joint of the model: from the joint's space to the world, scale included.
void sn_character_joint_matrices(const sn_cast *cast, sn_character_id id, float alpha, sn_affine *matrices);

// A box that holds the character in both ticks, for culling.
sn_aabb sn_character_bounds(const sn_cast *cast, sn_character_id id);

// A point for a camera to follow, at the feet. It glides over stairs, and stays under a ragdoll.
sn_vec3 sn_character_focus(const sn_cast *cast, sn_character_id id, float alpha);

// Metres from feet to crown when it stands: the capsule's height, or else the model's.
float sn_character_height(const sn_cast *cast, sn_character_id id);

// The same, but lower while it is crouched.
float sn_character_present_height(const sn_cast *cast, sn_character_id id);

typedef struct sn_foot_report {
    sn_leg_def leg;
    sn_vec3 target; // where the ankle was sent
    sn_vec3 ground, normal;
    bool has_ground;
    bool locked;
} sn_foot_report;

typedef struct sn_character_report {
    sn_vec3 wanted_velocity;    // what root motion and the game asked for
    sn_vec3 velocity;           // what collision allowed, relative to the ground
    sn_vec3 animation_velocity; // what the clips' strides or root motion amount to
    float playback_rate;        // from matching strides to speed
    float strength;             // of a ragdoll
    int foot_count;
    sn_foot_report feet[SN_MAX_LEGS];
} sn_character_report;

sn_character_report sn_character_get_report(const sn_cast *cast, sn_character_id id);
