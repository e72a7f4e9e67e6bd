// The options that character:ragdoll and a machine's ragdoll state have in common.
#pragma once

#include <sinew/character/ragdoll.h>

#include "support/options.h"

typedef struct ragdoll_options {
    sn_ragdoll_def def;
    int root, strength;
} ragdoll_options;

// clang-format off
#define SHARED_RAGDOLL_OPTIONS \
    {"strength", &OPTION_ANY, offsetof(ragdoll_options, strength)}, \
    {"root", &OPTION_ANY, offsetof(ragdoll_options, root)}, \
    {"gravity_delay", &OPTION_FLOAT, offsetof(ragdoll_options, def.gravity_delay), &RANGE_NOT_NEGATIVE}
// clang-format on

// Moves `root` and `strength` into `def`, once the rows have been read.
void read_ragdoll_parts(lua_State *L, ragdoll_options *options);
