// The last step of planting, which any skinned body can take: the skin itself is measured against the ground,
// and what the legs have left is made good by moving the body.
#pragma once

#include "character/pose/foot_target.h"

// Notes how high the clip has the skin of a body with no feet. Call it before the pose is changed.
void sn_note_skin_heights(const sn_planting *work);

// Both need the pose's model space to be up to date, and leave it so.
void sn_ground_feet(const sn_planting *work, float weight);
void sn_ground_footless(const sn_planting *work, float weight);
