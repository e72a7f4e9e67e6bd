#pragma once

#include <lua.h>

// Pushes a list of the keys of the table at `index`, in the order of `pairs`, and returns its length.
int push_ordered_keys(lua_State *L, int index);
