// Each adds one file's share of the API to the table `sinew`, which is on top of the stack and stays there.
#pragma once

#include <lua.h>

void open_models(lua_State *L);
