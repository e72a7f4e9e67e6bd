// More substeps for the islands that need them.
//
// A contact cannot be stiffer than its lighter body can follow in a substep, so it gives by a length that
// depends on the substep and on the ratio of load to mass, and not on the size of the bodies. That is nothing
// to a crate, and all of a playing card. Halving the substep quarters the give, and keeps the solver as
// stable and as passive as it was. So each island's substep is halved as often as its loads ask. That number
// is its refinement.
#pragma once

#include "physics/world.h"

enum { SN_MAX_REFINED_SUBSTEPS = 1024 };

// Contacts that are apart cost little in a refined island, since they doze.
static inline bool sn_is_contact_working(const sn_step *step, const sn_constraint *contact)
{
    const sn_body *body = &step->world->bodies.items[step->bodies[sn_maxi(contact->a, contact->b)]];
    return sn_patch_separation(&step->world->patches.items[contact->item]) < body->min_extent;
}

// How stiff the contacts under a body must be, as the square of their angular frequency. Only `contacts`
// count, whose bodies are dynamic or -1. Writes one number for each of the step's bodies.
void sn_find_needed_stiffness(const sn_step *step, sn_constraint_list contacts, float *needs);

// For each of the step's bodies, in scratch memory; NULL if all are zero.
const uint8_t *sn_choose_refinements(sn_step *step);

// sn_solve, once for each tier of islands. See tiers.c.
void sn_solve_islands(sn_step *step);
