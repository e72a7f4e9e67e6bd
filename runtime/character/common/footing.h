// A place where something stands on a body.
#pragma once

#include <sinew/core/math.h>
#include <sinew/physics/body.h>

typedef struct sn_footing {
    sn_body_id body; // null in the air
    sn_vec3 point;
    sn_vec3 normal; // of the surface; straight up on the edge of a stair
} sn_footing;

static inline bool sn_footing_is_ground(const sn_footing *footing)
{
    return !sn_handle_is_null(footing->body.handle);
}

// Of a point that rides on the footing, which may be a conveyor. Zero in the air.
static inline sn_vec3 sn_ground_velocity_at(const sn_world *world, const sn_footing *footing, sn_vec3 point)
{
    return sn_vec3_add(sn_body_point_velocity(world, footing->body, point),
                       sn_body_surface_velocity(world, footing->body, footing->normal));
}
