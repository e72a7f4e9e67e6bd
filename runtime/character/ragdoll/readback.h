// The place and pose that a ragdoll's bodies give its figure.
#pragma once

#include "character/ragdoll/state.h"

// Where the figure of a whole ragdoll stands: under its hips, level with its lowest limb. `footing` gets the
// ground there.
sn_vec3 sn_place_under_limbs(const sn_ragdoll *ragdoll, const sn_environment *env, const sn_figure *figure,
                             sn_footing *footing);

// Writes the free limbs into the figure's pose, and updates its model space.
void sn_pose_from_limbs(const sn_ragdoll *ragdoll, const sn_environment *env, sn_figure *figure);

// False if `rig` is NULL.
bool sn_lies_face_up(const sn_rig *rig, const sn_figure *figure);

// Whether a humanoid's thighs point down, as when it kneels or is draped over a table.
bool sn_is_on_its_legs(const sn_figure *figure);
