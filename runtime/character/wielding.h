// A light thing in one hand, whose angle the wrist holds.
#pragma once

#include "character/ragdoll/clasp.h"
#include "character/ragdoll/state.h"

// Sets whether the clasp on this limb wields what it holds. If so, the arm's muscles take that on.
void sn_wield(sn_clasp *clasp, sn_ragdoll *ragdoll, const sn_environment *env, const sn_figure *figure,
              int limb);

// The muscles bear only their own limbs again.
void sn_unburden_arms(sn_ragdoll *ragdoll);
