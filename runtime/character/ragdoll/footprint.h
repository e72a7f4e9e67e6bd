// How well a place suits getting up: whether the animation has room and even ground there, and whether the
// limbs can get there from where they lie.
#pragma once

#include "character/controller/surroundings.h"
#include "character/ragdoll/state.h"

enum { SN_STANCE_POINTS = 8, SN_MAX_BULGES = 4 * SN_STANCE_POINTS };

typedef struct sn_footprint {
    float size; // its height over a person's
    int limb_count;
    uint64_t lower_legs;         // a bit for each shin and foot
    sn_vec3 headwards;           // along the ground, in the animation's first pose
    sn_vec3 lying[SN_MAX_LIMBS]; // the middle of each limb, in the world
    // Metres from the origin: the same in the animation's first pose, and then the ground round its feet.
    sn_vec3 points[SN_MAX_LIMBS + SN_STANCE_POINTS];
    // Likewise at rest: where its head and trunk are wider than the ground that it stands on, as a cartoon's
    // are.
    sn_vec3 bulges[SN_MAX_BULGES];
    int bulge_count;
} sn_footprint;

// `travel` is from the origin to where the animation ends. False if the ragdoll lies on nothing.
bool sn_take_footprint(sn_footprint *footprint, const sn_ragdoll *ragdoll, const sn_figure *figure,
                       const sn_pose *pose, sn_vec3 travel, const sn_surroundings *around);

// The metres that a person would crawl to avoid the faults of a place. It will stand at `stance`. It gives up
// at `bound`.
float sn_footprint_cost(const sn_footprint *footprint, const sn_surroundings *around, sn_transform place,
                        sn_transform stance, float bound);

// The same for standing there in the end. It is 0 if the capsule and both feet rest on the same ground: a
// capsule can also perch on an edge, or on a fallen body, beside which the feet would stand.
float sn_stance_cost(const sn_figure *figure, const sn_surroundings *around, sn_transform place);

bool sn_is_in_sight(const sn_surroundings *around, sn_neighbour_kinds kinds, sn_vec3 from, sn_vec3 to);
