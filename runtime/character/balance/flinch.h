// A blow that the next footfall takes up needs no stagger. The capsule takes its momentum and carries on, and
// the trunk shows it.
#pragma once

#include "character/controller/controller.h"
#include "character/ragdoll/blows.h"

// The trunk's turn away from its clips, as rotation vectors in world space.
typedef struct sn_flinch {
    sn_vec3 angle, spin;
} sn_flinch;

// The m/s that a blow can give it without changing its course. Zero unless it runs, trots downhill or has a
// leg up.
float sn_stride_allowance(const sn_controller *controller, const sn_environment *env,
                          const sn_figure *figure);

void sn_flinch_at(sn_flinch *flinch, const sn_figure *figure, const sn_blow *blow);

// The m/s that the flinch adds to the centre of mass of limbs that have just been given the pose's motion.
sn_vec3 sn_flinch_velocity(const sn_flinch *flinch, const sn_ragdoll *ragdoll, const sn_figure *figure);

// On any thread: bends the figure's pose, and springs back.
void sn_show_flinch(sn_flinch *flinch, sn_figure *figure, float dt);
