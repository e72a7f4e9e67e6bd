// Tables as bytes, for saved games. They hold booleans, numbers, strings, vectors, rotations and tables.
#pragma once

#include "core/bytes.h"

#include <lua.h>

// Pushes the bytes of the table at `index` as a string. Raises an error that names what cannot be saved.
void save_encode(lua_State *L, int index);

// Pushes the table. If the bytes, which are untrusted, are not those of one, it pushes nothing.
bool save_decode(lua_State *L, sn_reader bytes);
