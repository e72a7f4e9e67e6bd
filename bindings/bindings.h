// The whole Lua API, and what it does after each step.
#pragma once

#include <lua.h>

// Makes the global `sinew`. The state's game must have its context and simulation. A lua_CFunction.
int bindings_open(lua_State *L);

// Calls the handlers of the last step's events. A lua_CFunction, to be called in every tick that stepped.
int bindings_deliver_events(lua_State *L);
