// The velocities of a figure's bones, from the difference between its last two poses.
#pragma once

#include "character/common/environment.h"
#include "character/common/figure.h"

typedef struct sn_twist {
    sn_vec3 linear, angular; // m/s and rad/s
} sn_twist;

// How the bones were moving in the last tick. `before` is scratch memory, which the caller releases.
typedef struct sn_bone_motion {
    const sn_figure *figure;
    sn_pose before;
    sn_transform place_before;
    sn_vec3 drift; // m/s: the figure's velocity minus the rate at which its position changed
    float dt;
} sn_bone_motion;

// `is_simulated` says that physics placed the figure, as it does a whole ragdoll.
sn_bone_motion sn_measure_bone_motion(const sn_environment *env, const sn_figure *figure, bool is_simulated);

// World space. `point_in_joint` is already scaled.
sn_twist sn_bone_twist(const sn_bone_motion *motion, int joint, sn_vec3 point_in_joint);
