// The joints between free limbs, and the motors that make them follow the animation.
#pragma once

#include "character/ragdoll/state.h"

// Creates the joint between a limb and its parent, fitted to the figure's pose.
void sn_join_limb(sn_ragdoll *ragdoll, const sn_environment *env, const sn_figure *figure, int index);

// On any thread, once the animated pose is final: works out each limb's target and motor.
void sn_aim_limbs(sn_ragdoll *ragdoll, const sn_environment *env, const sn_figure *figure);

// Widens a joint's limits to include an aim. Returns whether any changed, and so whether it needs a refit.
bool sn_widen_limits(sn_limb *limb, sn_quat aim, bool is_hinge);

// On the stepping thread: gives the world what sn_aim_limbs worked out.
void sn_drive_limbs(sn_ragdoll *ragdoll, const sn_environment *env, const sn_figure *figure);

// Weakens the motors for a moment, after an impulse in N s.
void sn_shock_muscles(sn_ragdoll *ragdoll, const sn_figure *figure, float impulse);
