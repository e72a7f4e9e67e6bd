// A subtree of joints that trails behind the animation on damped springs, as a tail or hair does.
#pragma once

#include "character/common/environment.h"
#include "character/common/figure.h"
#include "character/pose/spring_chain.h"
#include <sinew/character/spring.h>

typedef struct sn_spring {
    sn_spring_id id;
    sn_spring_def def;
    bool is_models; // it came with the model, and the game has no handle to it
    float weight;
    int bone_count;
    sn_spring_bone *bones;

    // The last tick, valid while `is_moving`. The anchor is the root joint, as the pose has it.
    bool is_moving;
    float scale;
    sn_vec3 origin, anchor; // of the figure, and from there to the anchor
    sn_quat anchor_rotation;
    sn_vec3 anchor_velocity;
    int limb_count;
    sn_segment limbs[SN_MAX_LIMBS]; // from the anchor

    // Teleports since then.
    bool is_placed, was_placed; // before this tick, and before the last
    bool has_leapt;
    sn_quat placed_turn;
} sn_spring;

bool sn_check_spring(const sn_spring_def *def, sn_error *error);

// Lists the bones under the spring's root. The spring owns `bones`.
void sn_bind_spring(sn_spring *spring, sn_heap *heap, const sn_model *model);

// Steps the springs and turns the pose's joints. The bones collide with the rig's capsules. `free_limbs` has
// a bit for each limb that physics moves. Far from `viewpoint`, which may be NULL, the spring fades out.
void sn_swing_spring(sn_spring *spring, const sn_environment *env, sn_figure *figure, const sn_rig *rig,
                     uint64_t free_limbs, const sn_vec3 *viewpoint);

// Carries the bones along, so that they do not feel the jump. The figure is at its new place.
void sn_teleport_spring(sn_spring *spring, const sn_figure *figure, sn_transform from);
