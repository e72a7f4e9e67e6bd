// The bodies of a ragdoll's limbs.  Any of them may be dead: see environment.h.
#pragma once

#include "character/ragdoll/state.h"

// Every limb starts as a hitbox in the figure's pose. The rig must outlive the ragdoll.
sn_ragdoll *sn_ragdoll_create(const sn_environment *env, const sn_figure *figure, const sn_rig *rig);
void sn_ragdoll_destroy(sn_ragdoll *ragdoll, const sn_environment *env);

// After a change to the figure's identity.
void sn_ragdoll_refresh(const sn_ragdoll *ragdoll, const sn_environment *env, const sn_figure *figure);

// Moves every body by the same rigid motion, in world space.
void sn_ragdoll_teleport(const sn_ragdoll *ragdoll, const sn_environment *env, sn_transform motion);

// Gives a dynamic hitbox the velocity that takes it to its target in a step. `fall` is the mean speed along Y
// that forces will add meanwhile.
void sn_send_limb(const sn_limb *limb, const sn_environment *env, sn_transform from, float fall);

void sn_set_weightless(sn_ragdoll *ragdoll, const sn_environment *env, bool is_weightless);

// A limb's body in the space of its joint, scaled.
sn_transform sn_limb_center(const sn_ragdoll *ragdoll, const sn_figure *figure, int index);

// A limb's body in the world, as the figure's pose has it.
sn_transform sn_posed_limb(const sn_ragdoll *ragdoll, const sn_figure *figure, int index);

sn_vec3 sn_ragdoll_center_of_mass(const sn_ragdoll *ragdoll, const sn_environment *env,
                                  const sn_figure *figure);

// The same for a figure with no ragdoll, as its pose has it.
sn_vec3 sn_posed_center_of_mass(const sn_rig *rig, const sn_figure *figure);

// Fits a limb that is a hull to the skin in the figure's pose.
void sn_refit_hull(const sn_ragdoll *ragdoll, const sn_environment *env, const sn_figure *figure, int index);

// Takes over the reference to `shape`, and does nothing if that is NULL.
void sn_reshape_limb(const sn_limb *limb, const sn_environment *env, sn_shape *shape, float friction);

// Gives a limb back the shape and friction that it was made with.
void sn_restore_limb(const sn_ragdoll *ragdoll, const sn_environment *env, const sn_figure *figure,
                     int index);

// The point of a limb's capsule, or of its inside, that is nearest to another. Both are in the world.
sn_vec3 sn_nearest_on_limb(const sn_ragdoll *ragdoll, const sn_environment *env, const sn_figure *figure,
                           int index, sn_vec3 point);
