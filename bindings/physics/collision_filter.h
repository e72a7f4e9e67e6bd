// The options that say what collides with what, which bodies and characters share.
#pragma once

#include <stdint.h>

#include "support/options.h"

extern const option_type OPTION_CATEGORY;   // uint64_t: a name's bit. "default" is 1
extern const option_type OPTION_IGNORES;    // uint64_t: the bits of a list of names
extern const option_type OPTION_CATEGORIES; // the same, but an unused name is not given a bit
extern const option_type OPTION_GROUP;      // uint32_t: a number for any Lua value, and 0 for nil

// Stores the group's Lua value in a user value of the object at `index`, so that it is not collected.
void keep_group(lua_State *L, int index, int slot, uint32_t group);
