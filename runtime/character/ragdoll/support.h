// What bears a figure that gets up: the limbs that its animation rests on the floor seek the real ground, and
// hands and feet step to their places.
#pragma once

#include "character/ragdoll/fitting.h"

typedef struct sn_support sn_support;

// `fitted` is the posture that it works on. That and `beads` must outlive it. It is freed with sn_heap_free.
sn_support *sn_support_create(sn_heap *heap, const sn_rig *rig, const sn_beads *beads,
                              const sn_posture *fitted);

// On the first tick, from how the ragdoll lay.
void sn_begin_support(sn_support *support, const sn_bearing *bearings);

// Once a tick, before the posture is improved. For `steadiness`, see sn_posture_problem.
void sn_ask_for_support(sn_support *support, const sn_posture *animated, const sn_bearing *bearings,
                        const sn_fitting_input *input, sn_demands *demands, float *steadiness);

// Once a tick, after it. `last` is what the posture was before.
void sn_note_slides(sn_support *support, const sn_posture *last, sn_vec3 travel);

// Of the body above the first touch, less any leap of the animation. Infinite if there is nothing near.
float sn_hover_height(const sn_rig *rig, const sn_bearing *bearings, const sn_fitting_input *input);
