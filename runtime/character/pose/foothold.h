// Chooses where on a flight of steps a swinging foot will come down, so that it lands on a tread and not
// across an edge.
#pragma once

#include "character/pose/foot_target.h"

// For a foot that is not locked, and whose ankle the animation has at `ankle`. Returns the share of the way
// to its foothold that is left after this tick, or 1 if it has none.
float sn_steer_foot(const sn_planting *work, sn_foot *foot, sn_vec3 ankle);

// Leaves the foot where it has been steered to.
void sn_drop_foothold(const sn_planting *work, sn_foot *foot);
