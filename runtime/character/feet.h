// Planting feet on the ground, holding them still while they bear weight, and matching strides to speed.
#pragma once

#include "character/internal.h"

typedef struct sn_foot {
    sn_leg_def leg;
    int contact;   // its place among the animator's contacts, or -1
    bool detached; // the foot is not below the shin in the skeleton
    // At rest, in model units.
    float length, ankle_height;
    sn_vec3 ball;     // of the foot, in the ankle's space
    float ball_drop;  // how far that is below the ankle
    sn_vec3 knee_way; // the way that the knee bends, in the thigh's space

    sn_footing ground; // under the ankle
    float height;      // of the ground that the foot follows, in the world: it eases over steps
    sn_vec3 normal;    // likewise
    bool is_placed;    // the three above are from the last tick

    bool locked;
    bool is_spent;                 // it let go early, and will not lock again before it has swung
    sn_vec3 anchor, anchor_normal; // of a locked foot, in the space of the ground's body
    sn_vec3 offset;                // horizontal, from where the animation has the ankle
    float twist;                   // likewise, about Y
    float step;                    // what is left of a step back to the animation: from 1 to 0
    float step_lift;               // metres
    float scuff;                   // metres that a swinging foot is lifted to clear the floor
    sn_vec3 last_ankle;            // in model space
    sn_vec3 last_reach;            // horizontally from ankle to ball, along the model's axes
    sn_vec3 target;
} sn_foot;

typedef struct sn_feet {
    float weight;     // fades out in the air
    float hips;       // metres that the body is lowered, as a negative number
    sn_vec3 up;       // of a body on more than two legs, which leans with the ground
    sn_vec3 forward;  // in model space
    float reach;      // likewise: how far from the capsule a foot may look for the ground
    bool is_matching; // its strides to its speed
    float gradient;   // of its path, smoothed
    float stride_rate, stride_scale;
    int count;
    sn_foot items[];
} sn_feet;

bool sn_check_feet(const sn_character_def *def, sn_error *error);

// Makes the character's feet match its definition.
void sn_configure_feet(sn_cast *cast, sn_character *character);

// After a teleport or a fall.
void sn_reset_feet(sn_character *character);

// How far from the capsule a foot may look for the ground.
float sn_feet_reach(const sn_character *character);

// Before the animator's step.
void sn_match_stride(sn_character *character);

void sn_plant_feet(const sn_cast *cast, sn_character *character, const sn_surroundings *around);

// Bends a leg so that its ankle is at `target`, and turns the foot by `turn` from how the pose has it. Both
// are in model space, which is left stale from the thigh down.
void sn_bend_leg(const sn_foot *foot, sn_pose *pose, sn_vec3 target, sn_quat turn);
