#pragma once

#include <sinew/collision/shape.h>

// A hull with each of its faces moved inwards by `margin` metres.
sn_shape *sn_shape_create_shrunk(sn_heap *heap, const sn_shape *hull, float margin, sn_error *error);
