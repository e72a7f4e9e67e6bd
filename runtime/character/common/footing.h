// A place where something stands on a body.
#pragma once

#include <sinew/core/math.h>
#include <sinew/physics/ids.h>

typedef struct sn_footing {
    sn_body_id body; // null in the air
    sn_vec3 point;
    sn_vec3 normal; // of the surface; straight up on the edge of a stair
} sn_footing;

static inline bool sn_footing_is_ground(const sn_footing *footing)
{
    return !sn_handle_is_null(footing->body.handle);
}
