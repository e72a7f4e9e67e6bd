// Each sets a field of the table on top of the stack.
#pragma once

#include "support/vectors.h"

static inline void set_flag(lua_State *L, const char *key, bool value)
{
    lua_pushboolean(L, value);
    lua_setfield(L, -2, key);
}

static inline void set_integer(lua_State *L, const char *key, lua_Integer value)
{
    lua_pushinteger(L, value);
    lua_setfield(L, -2, key);
}

static inline void set_vec3(lua_State *L, const char *key, sn_vec3 value)
{
    push_vec3(L, value);
    lua_setfield(L, -2, key);
}
