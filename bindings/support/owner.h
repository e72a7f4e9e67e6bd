// The current owner adopts each engine object that is made: a scope, a file's top level, or nil for no one.
#pragma once

#include <lua.h>

// Gives the new object at `index` to the current owner.
void owner_adopt(lua_State *L, int index);

// Pushes the owner that a handler or task made now will run under.
void owner_push_current(lua_State *L);

// lua_call, with the value at the absolute index `owner` as the current owner meanwhile.
void owner_call(lua_State *L, int owner, int argument_count, int result_count);
