// Where a whole ragdoll can stand up. `capsule` is the shape that needs room, or NULL for none.
#pragma once

#include "character/controller/mover.h"
#include "character/ragdoll/shuffle.h"
#include "character/ragdoll/state.h"

// With a get-up clip, `is_rising`, it can drag itself to room that is up to 0.8 of its height away.
bool sn_has_room_to_stand(const sn_ragdoll *ragdoll, const sn_environment *env, const sn_figure *figure,
                          const sn_mover_shape *capsule, bool is_rising);

typedef struct sn_site {
    sn_transform place;
    sn_shuffle shuffle; // the way there
} sn_site;

// The place at which `pose`, the first of the animation to come, has its hips where the ragdoll's are; or the
// nearest to that with room and even ground. With no room anywhere, it stands where it lies.
sn_site sn_choose_site(const sn_ragdoll *ragdoll, const sn_environment *env, const sn_figure *figure,
                       const sn_mover_shape *capsule, const sn_pose *pose, bool is_rising);

// Metres above the ground, in the rest pose.
float sn_standing_hips_height(const sn_rig *rig, const sn_figure *figure);
