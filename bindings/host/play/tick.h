// One tick: the simulation's stages, with the game's Lua between them.
#pragma once

#include "host/play/trace.h"

#include <lua.h>

// Runs a tick on the input that is queued, and leaves its cost in the host's profile. A failure pushes its
// message on `L`, and leaves the tick half done. `spans` may be NULL.
bool tick_run(lua_State *L, trace *spans);
