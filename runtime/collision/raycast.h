// Ray casts, for the layers above.
#pragma once

#include "collision/shape/shape.h"

// Whether a ray's line certainly misses a shape, however that is turned. Most shapes whose boxes a ray
// crosses end here.
static inline bool sn_ray_passes_by(const sn_ray *ray, const sn_shape *shape, sn_vec3 position)
{
    sn_vec3 offset = sn_vec3_sub(position, ray->origin);
    // The margins are for rounding, and for a direction whose length is not quite 1.
    return sn_vec3_length_squared(sn_vec3_cross(offset, ray->direction)) >
           1.02f * shape->radius * shape->radius + 1e-10f * sn_vec3_length_squared(offset);
}

// As sn_shape_raycast, but it shortens the ray to the hit. A miss changes nothing, and neither does a convex
// shape change `part`.
bool sn_shape_stop_ray(const sn_shape *shape, const sn_transform *transform, sn_ray *ray, sn_vec3 *normal,
                       uint32_t *part);
