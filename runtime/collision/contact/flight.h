// A tumbling shape spends most steps just over the ground, where contacts cost more than anywhere else and
// stop nothing.
#pragma once

#include "collision/contact/nearby.h"

// Whether the first shape keeps its course's `stray` from each triangle that has a bit in `lanes`, throughout
// the step. False if the course has none. There is at most one run of triangles.
bool sn_flies_clear(const sn_shape_pair *shapes, const sn_nearby *nearby, uint64_t lanes);
