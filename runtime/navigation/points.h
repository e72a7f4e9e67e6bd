// Between the engine's vectors and those of navmesh.h, and lengths over the ground.
#pragma once

#include <sinew/core/math.h>

#include "navigation/navmesh.h"

static inline sn_nav_point sn_to_nav(sn_vec3 v)
{
    return (sn_nav_point){v.x, v.y, v.z};
}

static inline sn_vec3 sn_from_nav(sn_nav_point point)
{
    return sn_v3(point.x, point.y, point.z);
}

static inline sn_vec3 sn_ground_offset(sn_vec3 from, sn_vec3 to)
{
    return sn_v3(to.x - from.x, 0, to.z - from.z);
}

static inline float sn_ground_distance(sn_vec3 a, sn_vec3 b)
{
    return sn_vec3_length(sn_ground_offset(a, b));
}

// The point between two that is nearest to a third, as seen from above.
static inline sn_vec3 sn_nearest_on_way(sn_vec3 from, sn_vec3 to, sn_vec3 point)
{
    sn_vec3 way = sn_ground_offset(from, to);
    float squared = sn_vec3_dot(way, way);
    return squared > 0
               ? sn_vec3_lerp(from, to,
                              sn_clampf(sn_vec3_dot(sn_ground_offset(from, point), way) / squared, 0, 1))
               : from;
}
