// How far the outline of a posed skin is above the ground. Gaps are vertical metres, negative under the
// ground.
#pragma once

#include "character/pose/foot_target.h"

typedef struct sn_skin_gap {
    float gap;     // infinite if there is no skin
    sn_vec3 point; // the lowest, in the world
} sn_skin_gap;

// Of the end of a leg, if it were moved by `offset` in the world.
sn_skin_gap sn_sole_gap(const sn_planting *work, const sn_leg *leg, sn_vec3 offset);

// Of the skin that no leg or arm can move out of the way. Gaps of more than `most` are given as `most`.
float sn_trunk_gap(const sn_planting *work, float most);

// Lists the joints of that skin, and returns how many there are. `joints` may be NULL.
int sn_list_trunk(const sn_model *model, const sn_leg *legs, int leg_count, bool has_arms, int *joints);
