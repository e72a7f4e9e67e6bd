// What the rest of the bindings needs of navigation.
#pragma once

#include <lua.h>

// Each adds one file's share of the API to the table `sinew`, which is on top of the stack and stays there.
void open_navmeshes(lua_State *L);
void open_agents(lua_State *L);

// Calls the handlers of the last step's events.
void deliver_agent_events(lua_State *L);

// For the reloader, after the scenes: bakes again each mesh that is made from a scene that has changed.
void navmeshes_reload(lua_State *L);
