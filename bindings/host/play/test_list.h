// The tests that a file has declared with sinew.test, counted from 1.
#pragma once

#include <lua.h>

int tests_count(lua_State *L);
const char *tests_push_name(lua_State *L, int number);
void tests_push_function(lua_State *L, int number);
