// What foot planting keeps from one tick to the next.
#pragma once

#include "character/common/footing.h"
#include "character/pose/leg_ik.h"

// Where a swinging foot will come down.
typedef struct sn_foothold {
    bool is_chosen;
    bool is_moved;   // it is not where the animation lands
    sn_vec3 point;   // on the ground under the ankle, in the world
    sn_vec3 landing; // where the animation was going to land when it was chosen
    float swing;     // metres that the foot had yet to go in the last tick
    float shift;     // metres that the foot has been moved forwards on its way there
} sn_foothold;

typedef struct sn_foot {
    sn_leg leg;

    sn_footing ground; // under the ankle
    float height;      // world Y of the ground that the foot follows, smoothed over steps
    sn_vec3 normal;    // of that ground, smoothed
    bool is_placed;    // `ground`, `height` and `normal` are valid from the last tick

    bool is_on_edge; // `ground` is that of a step under its toe, and not under its ankle

    bool locked;
    bool is_spent;                 // it was released early, and may not lock again until it has swung
    sn_vec3 anchor, anchor_normal; // of a locked foot, in the space of the ground's body
    sn_vec3 offset;                // horizontal metres from the animated ankle
    float twist;                   // radians about Y from the animated foot
    float step;                    // from 1 to 0 during a corrective step back to the animated foot
    float step_lift;               // metres
    float scuff;                   // metres that a swinging foot is lifted to clear the floor
    float press;        // metres that a foot which the clip leaves hovering is lowered, while it bears weight
    float toe, heel;    // metres that the foot reaches before and behind its ankle
    sn_vec3 last_ankle; // in model space
    sn_vec3 last_reach; // horizontally from ankle to ball, along the model's axes
    sn_vec3 last_toe;   // in the world
    sn_vec3 target;
    sn_foothold foothold;
    float sole,
        gap; // metres from its lowest point to the clip's floor, and to the ground once it is at `target`
    float lift, setback; // metres up and forwards from there, that keep its skin out of the ground
    float bend_rise;     // metres that a stump rose in the last tick, as it swung to its setback
} sn_foot;

typedef struct sn_hand {
    sn_leg arm;
    float radius; // model units from the wrist, of the skin below the elbow
    float lift;   // metres
} sn_hand;

typedef struct sn_feet {
    float weight;        // fades out in the air
    float hips;          // metres that the body is lowered, as a negative number
    float hips_speed;    // metres a second of the figure's tempo
    float trunk_floor;   // world Y below which the body would put a belly, a tail or a cape in the ground
    float knee_floor;    // and a knee
    float shift;         // metres that the whole body is then raised, to rest its skin on the ground
    float base;          // world Y of the body before that
    float rough_time;    // seconds for which the ground still counts as uneven
    float clear_time;    // seconds for which a trunk that was well above the ground is not measured again
    float trunk_height;  // metres above the clip's floor, for a body with no feet
    bool is_placed;      // it was planted in the last tick
    float length;        // of a leg, in model units
    sn_vec3 up;          // of the body
    sn_vec3 forward;     // in model space
    bool pitches, rolls; // with the ground, as a long body and a wide one must
    float reach;         // model units from the capsule that a foot may look for the ground
    bool is_matching;    // the playback rate is matching strides to speed
    float gradient;      // rise over run of its path, smoothed
    float stride_rate, stride_scale;
    sn_hand hands[2];
    int hand_count;
    int trunk_count;
    int count, stump_count; // `items` are feet or else stumps, of which only grounding knows
    sn_foot items[];
} sn_feet;

// See sn_list_trunk. They are stored after the items.
static inline const int *sn_trunk_joints(const sn_feet *feet)
{
    return (const int *)(feet->items + feet->count + feet->stump_count);
}
