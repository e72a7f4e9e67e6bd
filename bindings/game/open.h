// Each adds one file's share of the API to the table `sinew`, which is on top of the stack and stays there.
#pragma once

#include <lua.h>

void open_tasks(lua_State *L);
void open_scopes(lua_State *L);
void open_scenes(lua_State *L);
void open_validate(lua_State *L);
void open_input(lua_State *L);
void open_debug(lua_State *L);
