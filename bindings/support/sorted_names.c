#include "sorted_names.h"

#include <lauxlib.h>

#include "check.h"

int push_sorted_names(lua_State *L, int index, const char *what)
{
    index = lua_absindex(L, index);
    luaL_checkstack(L, LUA_MINSTACK, what);
    lua_newtable(L);
    int names = lua_gettop(L), count = 0;
    for (lua_pushnil(L); next_in_order(L, index); lua_pop(L, 1)) {
        if (lua_type(L, -2) != LUA_TSTRING)
            raise_error(L, "%s must have names for its keys, as in { name = ... }", what);
        check_string(L, -2, "a name");
        lua_pushvalue(L, -2);
        lua_rawseti(L, names, ++count);
    }
    return count;
}

static const char NEXT_KEY = 0;

void set_ordered_next(lua_State *L, lua_CFunction next)
{
    lua_pushcfunction(L, next);
    lua_rawsetp(L, LUA_REGISTRYINDEX, &NEXT_KEY);
}

bool next_in_order(lua_State *L, int index)
{
    index = lua_absindex(L, index);
    luaL_checkstack(L, 2, NULL);
    lua_rawgetp(L, LUA_REGISTRYINDEX, &NEXT_KEY);
    lua_pushvalue(L, index);
    lua_rotate(L, -3, 2);
    lua_call(L, 2, 2);
    if (!lua_isnil(L, -2))
        return true;
    lua_pop(L, 2);
    return false;
}
