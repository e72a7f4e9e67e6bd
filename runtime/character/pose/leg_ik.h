// A leg of two bones: measuring it once, and bending it to put its ankle at a target.
#pragma once

#include "character/pose/sole.h"
#include <sinew/animation/pose.h>
#include <sinew/character/character.h>

typedef struct sn_leg {
    sn_leg_def joints;
    int contact;      // its index among the animator's contacts, or -1
    bool detached;    // the foot is not below the shin in the skeleton
    bool is_sprawled; // it rests sticking out sideways, so any side of its shin or foot may be the sole
    bool is_stump;    // it has no ankle: see sn_model_stumps
    // In the rest pose, in model units.
    sn_vec3 tip; // of a stump, in the space of its last joint
    float length, ankle_height;
    float knee_radius; // of the skin about the knee
    sn_vec3 ball;      // of the foot, in the ankle's space
    float ball_drop;   // how far that is below the ankle
    sn_vec3 knee_way;  // the direction in which the knee bends, in the thigh's space
    // The skin that may touch the ground. A skeleton with no mesh has none.
    const sn_outline_point *sole[SN_MAX_SOLE_POINTS];
    int sole_count;
    float toe, heel; // how far that reaches before and behind the ankle
    sn_packed_sole packed_sole;
} sn_leg;

// Checks the legs that `def` lists or, if it lists none, that the model has legs or a skin to stand on.
bool sn_check_legs(const sn_character_def *def, sn_error *error);
sn_leg sn_measure_leg(const sn_model *model, sn_leg_def joints);
sn_leg sn_measure_stump(const sn_model *model, sn_leg_def joints);

// The ankle, or the tip of a stump, in model space.
static inline sn_vec3 sn_leg_end(const sn_leg *leg, const sn_pose *pose)
{
    sn_vec3 end = sn_pose_position(pose, leg->joints.foot);
    return leg->is_stump
               ? sn_vec3_add(end, sn_quat_rotate(sn_pose_rotation(pose, leg->joints.foot), leg->tip))
               : end;
}

// Bends a leg so that its ankle is at `target`, and turns the foot by `turn` from how the pose has it. Both
// are in model space, which is left stale from the thigh down.
void sn_bend_leg(const sn_leg *leg, sn_pose *pose, sn_vec3 target, sn_quat turn);
