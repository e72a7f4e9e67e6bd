// Whether surfaces that are each too steep to stand on hold a capsule up between them.
#pragma once

#include "character/controller/neighbour.h"

enum { SN_MAX_WEDGE_SURFACES = 24 };

// They do if every way down between them is flatter than `max_gradient`. `crease` gets the unit direction
// along which the two most opposed surfaces meet, and the result is the one that bears most weight, or NULL.
const sn_surface *sn_find_wedge(const sn_surface *surfaces, int count, float max_gradient, sn_vec3 *crease);
