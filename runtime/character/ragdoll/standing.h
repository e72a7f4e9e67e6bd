// Where a whole ragdoll can stand up. `capsule` is the shape that needs room, or NULL for none.
#pragma once

#include "character/controller/mover.h"
#include "character/ragdoll/state.h"

bool sn_has_room_to_stand(const sn_ragdoll *ragdoll, const sn_environment *env, const sn_figure *figure,
                          const sn_mover_shape *capsule);

// The place at which `pose`, the first of the animation to come, has its hips where the ragdoll's are; or the
// nearest to that with room. With no room anywhere, it stands where it lies.
sn_transform sn_place_to_stand(const sn_ragdoll *ragdoll, const sn_environment *env, const sn_figure *figure,
                               const sn_mover_shape *capsule, const sn_pose *pose);

// Metres above the ground, in the rest pose.
float sn_standing_hips_height(const sn_rig *rig, const sn_figure *figure);
