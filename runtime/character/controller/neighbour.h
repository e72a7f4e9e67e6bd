// A body near a character, and a point on its surface.
#pragma once

#include <sinew/collision/query.h>
#include <sinew/physics/body.h>

typedef struct sn_neighbour {
    sn_body_id body;
    const sn_shape *shape;
    sn_transform transform;
    sn_aabb bounds;
    uint64_t owner;
    uint32_t wants;
    sn_body_type type;
} sn_neighbour;

// A place on a neighbour.
typedef struct sn_surface {
    const sn_neighbour *on;
    sn_vec3 point, normal, face_normal;
    float distance; // along a ray or cast, or else from the shape: negative when they overlap
} sn_surface;
