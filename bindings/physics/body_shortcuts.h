// Lets Lua find a body's _xyz methods without a call into C, which is a quarter of what they cost.
//
// A kind's __index must be a function, since a table could not tell a property which object is meant. So a
// body that uses these methods is lent a metatable of its own, whose __index is a table of them. Behind that
// table is a function that finds the body there, which makes the body's other members a little slower.
#pragma once

#include "support/object.h"

// Call once BODY_KIND is registered.
void shortcuts_open(lua_State *L);

// Call before making a body. The metatables are made ahead, one for each up to a limit, so that lending makes
// no garbage.
void shortcuts_add_spare(lua_State *L);

// For a body whose `wants_shortcuts` is not yet set. It goes without if there are none to spare.
void shortcuts_lend(lua_State *L, int index);
void shortcuts_take_back(lua_State *L, int index);

// While a file's top level runs, the reloader watches bodies through their kind's metatable.
void shortcuts_take_all_back(lua_State *L);
