// What a character with a capsule can see of the level: fixed and kinematic bodies that are no one's limbs.
#pragma once

#include "character/controller/controller.h"
#include <sinew/physics/query.h>

sn_query_filter sn_level_filter(const sn_controller *controller, const sn_environment *env);

bool sn_ray_to_level(const sn_controller *controller, const sn_environment *env, sn_vec3 origin, sn_vec3 way,
                     float distance, sn_query_hit *hit);
