#include "support/owner.h"

static const char CURRENT_KEY = 0;

void owner_adopt(lua_State *L, int index)
{
    index = lua_absindex(L, index);
    if (lua_rawgetp(L, LUA_REGISTRYINDEX, &CURRENT_KEY) == LUA_TTABLE) {
        lua_pushvalue(L, index);
        lua_rawseti(L, -2, (lua_Integer)lua_rawlen(L, -2) + 1);
    }
    lua_pop(L, 1);
}

void owner_push_current(lua_State *L)
{
    lua_rawgetp(L, LUA_REGISTRYINDEX, &CURRENT_KEY);
}

void owner_call(lua_State *L, int owner, int argument_count, int result_count)
{
    int previous = lua_gettop(L) - argument_count;
    owner_push_current(L);
    lua_insert(L, previous);
    lua_pushvalue(L, owner);
    lua_rawsetp(L, LUA_REGISTRYINDEX, &CURRENT_KEY);
    lua_call(L, argument_count, result_count);
    lua_pushvalue(L, previous);
    lua_rawsetp(L, LUA_REGISTRYINDEX, &CURRENT_KEY);
    lua_remove(L, previous);
}
