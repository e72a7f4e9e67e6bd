// The keys of a table by name, in an order that is the same in every run.
#pragma once

#include <lua.h>

// Pushes a list of a table's keys in alphabetical order, and returns how many there are. All must be strings.
int push_sorted_names(lua_State *L, int index, const char *what);
