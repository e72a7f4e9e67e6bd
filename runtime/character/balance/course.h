// The way that a staggering character goes, how fast, and in which gait.
#pragma once

#include "character/balance/stagger.h"

// A controller stops or turns at once, and a runner who tried that would fall. So it chases a velocity that
// changes only as fast as its legs can change it.
sn_vec3 sn_hold_course(sn_stagger *stagger, const sn_senses *senses, sn_vec3 wanted_velocity);

// It runs if it was running when it was disturbed, or was thrown into a run, for as long as it keeps its
// speed.
void sn_choose_gait(sn_stagger *stagger, sn_senses *senses, sn_vec3 wanted_velocity);

// Legs that go fast to one side must cross at every other step. So it turns its hips the way that it goes, or
// away from it if that is backwards. Returns the figure as the legs are to see it.
sn_figure sn_turn_hips(sn_stagger *stagger, sn_ragdoll *ragdoll, const sn_environment *env,
                       const sn_figure *figure);
