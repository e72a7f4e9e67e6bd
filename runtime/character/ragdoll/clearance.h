// An animated limb passes through the level, so at the hand-off it may be in a wall, or beyond one. The
// solver would push it out by the nearest face, which may be the far one.
#pragma once

#include "character/common/environment.h"
#include "character/ragdoll/state.h"

// Brings the `freed` limbs, given as bits, to the side of the level that the point `inside` is on.
void sn_draw_limbs_clear(const sn_ragdoll *ragdoll, const sn_environment *env, const sn_figure *figure,
                         uint64_t freed, sn_vec3 inside);

// Once a tick. The animation that carries a partial ragdoll can hold a limb beyond a wall, where colliding
// would trap it. Such a limb passes through the level until it is back on the side of `inside`.
void sn_release_buried_limbs(sn_ragdoll *ragdoll, const sn_environment *env, const sn_figure *figure,
                             sn_vec3 inside);
