// Fits the pose of a figure that gets up to the scenery. The skin stays out of everything; what the animation
// rests on its floor rests on the real ground; and a hand or foot that has to move is lifted first.
//
// Each tick starts from the last tick's result, which is clear, so a limb keeps to its side of a thin wall.
#pragma once

#include "character/ragdoll/beads.h"
#include "character/ragdoll/leash.h"

typedef struct sn_fitting sn_fitting;

// It starts from the figure's pose.
sn_fitting *sn_fitting_create(sn_heap *heap, const sn_rig *rig, const sn_figure *figure);
void sn_fitting_destroy(sn_fitting *fitting, sn_heap *heap); // accepts NULL

// The last result.
const sn_posture *sn_fitted_posture(const sn_fitting *fitting);

// Whether the scenery keeps the trunk or the legs from where the animation has them.
bool sn_is_held_back(const sn_fitting *fitting);

// Whether the animation is in something overhead.
bool sn_is_under_something(const sn_fitting *fitting, const sn_scenery *scenery);

// Whether the last result was well clear of all that could bear it, and not because the animation leaps.
bool sn_is_aloft(const sn_fitting *fitting);

// All lengths are a posture's.
typedef struct sn_fitting_input {
    float dt; // seconds, for a person
    const sn_scenery *scenery;
    const sn_leashes *leashes;
    const float *heights;    // by limb: of its skin above the animation's floor
    float fallen;            // from 1 to 0: how much of the pose is still the ragdoll's
    float weight;            // 0 leaves the pose alone
    sn_vec3 travel;          // of the figure over the ground in this tick
    sn_transform reaches[2]; // by side: takes a hand from where the pose has it to where it should be
    sn_transform arrival;    // takes the body to where its shuffle ends
    bool drags_feet;
    bool is_straightening; // the animation is more than half up
    bool is_borne;         // by the ground, and not in the air
} sn_fitting_input;

// Both are for each tick, on any thread. The first is given the pose before anything has bent it.
void sn_note_clip(sn_fitting *fitting, const sn_pose *pose);
void sn_fit_pose(sn_fitting *fitting, sn_pose *pose, const sn_fitting_input *input);
