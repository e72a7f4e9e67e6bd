// What a figure that gets up is strong enough to move.
#pragma once

#include "character/controller/neighbour.h"
#include "character/ragdoll/state.h"

// Newtons that it can lift.
float sn_lifting_strength(const sn_figure *figure);

// Whether a body is loose, but so heavy, with what is stacked on it, that it could not raise even one end.
bool sn_is_too_heavy(const sn_environment *env, const sn_figure *figure, sn_body_id body);

// Newtons with which loose bodies held its limbs down in the last step.
float sn_weight_on_limbs(const sn_ragdoll *ragdoll, const sn_environment *env, const sn_figure *figure);

// Whether a whole ragdoll can neither lift what lies on it nor slide out from under that.
bool sn_is_pinned(const sn_ragdoll *ragdoll, const sn_environment *env, const sn_figure *figure);
