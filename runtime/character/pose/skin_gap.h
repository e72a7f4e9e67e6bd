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

// Of the skin of some joints, likewise. Gaps of more than `most` are given as `most`.
sn_skin_gap sn_joints_gap(const sn_planting *work, const int *joints, int count, sn_vec3 offset, float most);

// Of the skin between a knee and its foot.
sn_skin_gap sn_shin_gap(const sn_planting *work, const sn_leg *leg, float most);

// Of the skin that no leg or arm can move out of the way.
float sn_trunk_gap(const sn_planting *work, float most);

// How far to move a point along the character's line to bring it out of a riser; infinite if that is over
// `most`, or it is in none.
float sn_way_out(const sn_planting *work, sn_vec3 point, float most);

// Lists the joints of that skin, and returns how many there are. `joints` may be NULL.
int sn_list_trunk(const sn_model *model, const sn_leg *legs, int leg_count, bool has_arms, int *joints);
