// Where a whole ragdoll can stand up. `capsule` is the shape that needs room, or NULL for none.
#pragma once

#include "character/controller/mover.h"
#include "character/ragdoll/shuffle.h"
#include "character/ragdoll/state.h"

// With a get-up clip, `is_rising`, it can drag itself to room that is up to 0.8 of its height away.
bool sn_has_room_to_stand(const sn_ragdoll *ragdoll, const sn_environment *env, const sn_figure *figure,
                          const sn_mover_shape *capsule, bool is_rising);

// Whether what it is tied to lets it stand anywhere.
bool sn_can_stand_on_leashes(const sn_ragdoll *ragdoll, const sn_environment *env, const sn_figure *figure,
                             const sn_mover_shape *capsule);

// Where a humanoid can stand that is half up already: draped over a table or slumped on a seat, with its feet
// by the ground. False for any other.
bool sn_find_room_at_feet(const sn_ragdoll *ragdoll, const sn_environment *env, const sn_figure *figure,
                          const sn_mover_shape *capsule, sn_quat rotation, sn_vec3 *place);

// The yaw that turns a pose's hips nearest to the figure's.
float sn_yaw_of_hips(const sn_rig *rig, const sn_figure *figure, const sn_pose *pose);

typedef struct sn_site {
    sn_transform place;
    sn_shuffle shuffle; // the way there
    float skipped;      // seconds at the start of the clip that it has no need of
} sn_site;

// The place at which `pose`, the first of the animation to come, has its hips where the ragdoll's are; or the
// nearest to that with room and even ground. With no room anywhere, it stands where it lies. `travel` is the
// root motion of a get-up clip, in metres, or NULL with no such clip.
sn_site sn_choose_site(const sn_ragdoll *ragdoll, const sn_environment *env, const sn_figure *figure,
                       const sn_mover_shape *capsule, const sn_pose *pose, const sn_transform *travel);

// Metres above the ground, in the rest pose.
float sn_standing_hips_height(const sn_rig *rig, const sn_figure *figure);
