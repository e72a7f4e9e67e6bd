// Shape casts, for the layers above.
#pragma once

#include <sinew/collision/query.h>

// As sn_shape_cast. It also sets `starts_inside` if the shapes overlap before they move, hit or no hit.
// A shorter distance gives the same hit to the last bit, if it reaches it.
bool sn_shape_sweep(const sn_shape *a, sn_transform transform_a, sn_vec3 direction, float distance,
                    const sn_shape *b, sn_transform transform_b, sn_shape_hit *hit, bool *starts_inside);
