// The options that character:ragdoll and a machine's ragdoll state have in common.
#pragma once

#include <sinew/character/ragdoll.h>

#include "support/options.h"

// Rows for a struct that has an sn_ragdoll_def called `def`.
// clang-format off
#define SHARED_RAGDOLL_OPTIONS(type) \
    {"strength", &OPTION_FLOAT, offsetof(type, def.strength), &RANGE_ZERO_TO_ONE}, \
    {"gravity_delay", &OPTION_FLOAT, offsetof(type, def.gravity_delay), &RANGE_NOT_NEGATIVE}
// clang-format on
