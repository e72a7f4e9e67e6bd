// The option `root_motion`: a boolean, or a table that says what becomes of each part.
#pragma once

#include <lua.h>

#include <sinew/animation/machine.h>

// Returns whether root motion is on, and writes its parts.
bool check_root_motion(lua_State *L, int index, sn_root_parts *parts);

// A boolean, unless it was given by part.
void push_root_motion(lua_State *L, bool is_on, sn_root_parts parts);
