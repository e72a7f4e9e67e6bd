// Where a model will make a poor ragdoll or walker, and what to set.
#pragma once

#include <sinew/model/model.h>

// Calls `say` with a sentence for each fault.
void sn_advise_on_fit(const sn_model *model, void (*say)(void *user, const char *advice), void *user);
