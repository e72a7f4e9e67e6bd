// The outlines with which a hull's faces meet things. See sn_polytope.
#pragma once

#include "collision/convex/polytope.h"

// Writes a face's outline, anticlockwise, and returns how many corners it has.
int sn_trace_face_outline(const sn_polytope *hull, int face, uint8_t outline[SN_HULL_MAX_VERTICES]);
