// Each adds the host's own part of the API to the table `sinew`, which is on top of the stack.
#pragma once

#include <lua.h>

void open_game(lua_State *L);
void open_storage(lua_State *L);
void open_tests(lua_State *L);
void open_tuning(lua_State *L);
