// What will make a model's skin stray from the treads of a usual stair, and what its user can do about that.
#pragma once

#include <sinew/model/model.h>

// Calls `say` with one sentence for each problem.
void sn_advise_on_stairs(const sn_model *model, void (*say)(void *user, const char *advice), void *user);
