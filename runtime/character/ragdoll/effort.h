// Feed-forward for the muscles. A motor reacts only to an error, so alone it lags behind a quick move. Each
// limb is therefore also given the change of velocity that the animation is about to make.
#pragma once

#include "character/ragdoll/state.h"

// On any thread. `posed` has every limb's body in the animated pose, and `tone` scales their strengths.
void sn_plan_efforts(sn_ragdoll *ragdoll, const sn_environment *env, const sn_figure *figure,
                     const sn_transform *posed, float tone);

void sn_make_effort(const sn_environment *env, const sn_limb *limb);
