// What was ignored or looks wrong in a model, each thing said once.
#pragma once

#include "model/arena.h"

#include <sinew/model/limits.h>

typedef struct sn_warnings {
    const char *texts[SN_MAX_MODEL_WARNINGS];
    int count;
} sn_warnings;

// Drops a warning that is there already, or that there is no room for.
void sn_warnings_add(sn_warnings *warnings, sn_arena *arena, const char *format, ...) SN_PRINTF(3, 4);
