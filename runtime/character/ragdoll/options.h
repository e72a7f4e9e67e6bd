// A ragdoll's options: their defaults and checks, and how a state of a machine carries them.
#pragma once

#include <sinew/animation/animator.h>
#include <sinew/character/ragdoll.h>

// Checks all but `root`, which depends on the model.
bool sn_check_ragdoll_options(const sn_ragdoll_def *def, sn_error *error);

// What the ragdoll state that an animator is in asks for.
sn_ragdoll_def sn_ragdoll_of_state(const sn_animator_status *status);
