#pragma once

#include <lua.h>

// physics.raycast, as a lua_CFunction.
int physics_raycast(lua_State *L);
