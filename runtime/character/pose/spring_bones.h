// A subtree of joints that trails behind the animation on damped springs, as a tail or hair does.
#pragma once

#include "character/common/environment.h"
#include "character/common/figure.h"
#include "character/rig/rig.h"
#include <sinew/character/spring.h>

typedef struct sn_spring_bone {
    int joint;
    sn_vec3 tip; // in the joint's space
    sn_vec3 position, velocity;
    sn_vec3 target; // where the pose had the tip in the last tick
} sn_spring_bone;

typedef struct sn_spring {
    sn_spring_id id;
    sn_spring_def def;
    float weight;
    bool is_moving; // its particles are valid from the last tick
    int bone_count;
    sn_spring_bone *bones;
} sn_spring;

bool sn_check_spring(const sn_spring_def *def, sn_error *error);

// Lists the bones under the spring's root. The spring owns `bones`.
void sn_bind_spring(sn_spring *spring, sn_heap *heap, const sn_model *model);

// Steps the springs and turns the pose's joints. The bones collide with the rig's capsules. `free_limbs` has
// a bit for each limb that physics moves. Far from `viewpoint`, which may be NULL, the spring fades out.
void sn_swing_spring(sn_spring *spring, const sn_environment *env, sn_figure *figure, const sn_rig *rig,
                     uint64_t free_limbs, const sn_vec3 *viewpoint);

// Carries the particles along, so that they do not feel the jump.
void sn_teleport_spring(sn_spring *spring, sn_transform motion);
