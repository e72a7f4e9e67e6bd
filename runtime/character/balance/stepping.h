// When to step, with which foot and where to. Vectors are in world space.
#pragma once

#include "character/balance/pendulum.h"
#include "character/balance/senses.h"

typedef struct sn_stride {
    bool is_swinging;
    bool has_ground;      // there is some to land on
    float time, duration; // seconds of the swing
    float allowed;        // the duration as it was in the last tick
    float lost_time;      // seconds that a planted foot has been off the ground
    float trusted_load;   // N: a planted foot's load, but for the peaks of an impact
    float start_height;   // of the ankle
    float knee_out;       // radians about the line from hip to ankle
    bool has_aim;
    sn_vec3 aim;     // horizontal: where it meant to land, before it looked at the ground
    sn_vec3 landing; // for the middle of the sole
    sn_vec3 normal;  // of the ground there
    sn_vec3 ankle, velocity, acceleration; // on the path of the swing
    sn_quat rotation;                      // of the sole, on that path
    bool is_gliding;                       // it is planted, but goes along with the body
    sn_vec3 slide;                         // then: from the foot to where it belongs
} sn_stride;

typedef struct sn_gait {
    sn_stride legs[2];
    int last;         // the leg that landed last, or -1
    int tidy_steps;   // taken since it last had to step
    float shift_time; // seconds that it has been shifting its weight to one foot
    float wait_time;  // seconds that a step has waited for the other foot to bear
    bool is_airborne; // it has jumped or dropped, and its feet go with it
    bool is_landing;  // from that, and it needs both legs until it has stopped sinking
    bool is_tidying;  // this step only brings the feet back to where the clips have them
    bool is_settled;  // both feet are down, and no step is wanted
    sn_vec3 pressure; // horizontal: where the centre of pressure should be, if it could be anywhere
} sn_gait;

// Takes over from the animation, in the middle of a step if need be. `down` is the side of a foot that is
// to bear it, or -1.
void sn_begin_gait(sn_gait *gait, sn_senses *senses, int down);

// Notes which feet have landed, and which have lost the ground.
void sn_feel_feet(sn_gait *gait, const sn_senses *senses);

// Lifts a foot if one must move, and advances each swing by a tick.
void sn_plan_steps(sn_gait *gait, const sn_senses *senses, const sn_pendulum *pendulum);

static inline bool sn_is_far_from_ground(const sn_gait *gait)
{
    const sn_stride *legs = gait->legs;
    return legs[0].is_swinging && legs[1].is_swinging && !legs[0].has_ground && !legs[1].has_ground;
}

// High in the air: the next swings will start from wherever the feet are.
void sn_hold_gait(sn_gait *gait, const sn_senses *senses);

void sn_teleport_gait(sn_gait *gait, sn_transform motion);
