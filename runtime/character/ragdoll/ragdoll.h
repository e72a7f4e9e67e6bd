// A ragdoll's life: handing limbs to physics and back, and its share of each tick.
#pragma once

#include "character/ragdoll/state.h"

// Makes exactly these limbs free. They start in the figure's pose, with its velocities; the others become
// hitboxes.
void sn_ragdoll_set_free(sn_ragdoll *ragdoll, const sn_environment *env, const sn_figure *figure,
                         uint64_t free);

// Frees the limbs that `def` asks for, and sets their strength. A whole ragdoll must stay whole. Returns true
// if this call made it whole: it then starts from `footing`.
bool sn_ragdoll_start(sn_ragdoll *ragdoll, const sn_environment *env, const sn_figure *figure,
                      const sn_ragdoll_def *def, sn_footing footing);

// Makes exactly these limbs `lent`, with a person's strength. None of them may be free for another reason.
void sn_ragdoll_lend(sn_ragdoll *ragdoll, const sn_environment *env, const sn_figure *figure, uint64_t limbs);

// What starts the same ragdoll on another model, less the joints that it lacks.
sn_ragdoll_def sn_ragdoll_options_for(const sn_ragdoll *ragdoll, const sn_model *model);

// Once a tick, while it is active.
void sn_fade_strength(sn_ragdoll *ragdoll, const sn_environment *env);

// Before the step, on the stepping thread: moves the hitboxes, and sets the motors, drag and gravity.
void sn_ragdoll_drive(sn_ragdoll *ragdoll, const sn_environment *env, const sn_figure *figure);

// After the step, on any thread: poses the figure, and places it if the ragdoll is whole. A limp ragdoll that
// has settled and sleeps is skipped, unless `must_pose` says that something else changes the pose.
void sn_ragdoll_read(sn_ragdoll *ragdoll, const sn_environment *env, sn_figure *figure, bool must_pose);
