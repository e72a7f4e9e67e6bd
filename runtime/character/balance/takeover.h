// Clips are free to do what legs cannot. One that is played while it backs or sidesteps drags the foot that
// should bear it, or has both in the air, and one that is bent to stairs whips a foot forward.
#pragma once

#include "character/balance/senses.h"

// For a walker that has just gone to physics: stops its lower foot and sends it to the ground, and slows the
// other to a walker's swing. The body keeps its horizontal momentum. Returns the side of that lower foot, or
// -1 if neither is near the ground.
int sn_put_foot_down(const sn_anatomy *anatomy, const sn_ragdoll *ragdoll, const sn_environment *env,
                     sn_vec3 ground_velocity);
