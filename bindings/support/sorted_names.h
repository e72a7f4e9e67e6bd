// The keys of a table in an order that is the same in every run.
#pragma once

#include <lua.h>
#include <stdbool.h>

// Pushes a list of a table's keys in alphabetical order, and returns how many there are. All must be strings.
int push_sorted_names(lua_State *L, int index, const char *what);

// As lua_next, in the order of the scripts' `next`, so that of several bad entries the same one is always
// refused.
bool next_in_order(lua_State *L, int index);
// The host supplies that function.
void set_ordered_next(lua_State *L, lua_CFunction next);
