// The contacts of two shapes in the coming step, from those of their convex parts.
#pragma once

#include "collision/contact/contact.h"

// From the manifold and the gap of two parts as they are, to their contact in this step, in world axes.
// Returns the travel or the gap that is left before it, by which contacts are ordered; SN_FAR if there is
// none.
float sn_find_part_contact(const sn_shape_pair *shapes, const sn_part_pair *pair, float gap,
                           sn_manifold *manifold, sn_contact_source *source, bool *is_forecast);

// For a solid `a`, where either shape has several parts.
void sn_collide_many_parts(const sn_shape_pair *pair, sn_pair_contact *contact);
