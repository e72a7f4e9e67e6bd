// A ragdoll's options: their defaults and checks, and how a state of a machine carries them.
#pragma once

#include "character/rig/rig.h"
#include <sinew/animation/animator.h>
#include <sinew/character/ragdoll.h>

// Checks all but `root`, which depends on the model.
bool sn_check_ragdoll_options(const sn_ragdoll_def *def, sn_error *error);

// What the ragdoll state that an animator is in asks for.
sn_ragdoll_def sn_ragdoll_of_state(const sn_animator_status *status);

bool sn_check_ragdoll_joints(const sn_ragdoll_def *def, const sn_model *model, sn_error *error);

// The limbs that it hands to physics, as bits.
uint64_t sn_limbs_to_free(const sn_ragdoll_def *def, const sn_rig *rig);

// Fills one for each limb.
void sn_limb_strengths(const sn_ragdoll_def *def, const sn_rig *rig, float *strengths);
