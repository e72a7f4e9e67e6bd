// Ground that is made of several pieces. Taken alone, each piece has edges and sides, which would trip what
// slides or rolls onto it. But while one piece's face holds a body above its plane, the body cannot reach
// what lies wholly under that plane, except for a face that is flush with it.
#pragma once

#include "collision/contact/contact.h"

// Turns a contact at a seam into one with the face, or leaves it without points. The manifold is in
// the frame of `met`, which is the pair `start` at the time of the contact.
void sn_level_seam(const sn_shape_pair *shapes, const sn_part_pair *start, const sn_part_pair *met,
                   float time, sn_manifold *manifold);

// Whether a contact is with a flat face: one of the ground's, if the pair has ground.
bool sn_is_on_face(const sn_shape_pair *shapes, const sn_part_pair *pair, const sn_manifold *manifold);

// Whether a triangle has an edge that is open or sharp, where another piece may be flush with it.
bool sn_may_abut(const sn_part_pair *pair);
