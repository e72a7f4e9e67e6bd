// What foot planting keeps from one tick to the next.
#pragma once

#include "character/common/footing.h"
#include "character/pose/leg_ik.h"

typedef struct sn_foot {
    sn_leg leg;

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
