// Whose each engine object is. An owner is a list of objects: a scope has one, and so has a file while its
// top level runs. Handlers and tasks run under the scope that they were made in, but never under a file.
#pragma once

#include <lua.h>
#include <stdbool.h>

// Gives the new object at `index` to the current scope and to the file that is running, where there are such.
void owner_adopt(lua_State *L, int index);

// Pushes the current scope's owner, or false.
void owner_push_current(lua_State *L);
// Pops it. Never allocates.
void owner_set_current(lua_State *L);

// lua_call, with the value at the absolute index `owner` as the current owner meanwhile.
void owner_call(lua_State *L, int owner, int argument_count, int result_count);

// Pushes a value for lua_toclose, which then makes today's owner current again, after a return or an error.
void owner_push_guard(lua_State *L);

// Pops the list that collects what a file's top level makes, or false.
void owner_set_file(lua_State *L);

// Destroys the objects of the owner at `index`, newest first. What is made under it afterwards is no one's.
void owner_end(lua_State *L, int index);
bool owner_has_ended(lua_State *L, int index);

// Call once for each state.
void owner_open(lua_State *L);
