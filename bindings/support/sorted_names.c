#include "sorted_names.h"

#include <lauxlib.h>
#include <stdlib.h>
#include <string.h>

#include "check.h"

static int compare_names(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

int push_sorted_names(lua_State *L, int index, const char *what)
{
    index = lua_absindex(L, index);
    luaL_checkstack(L, LUA_MINSTACK, what);
    lua_newtable(L); // keeps the names while they are sorted
    int kept = lua_gettop(L), count = 0;
    for (lua_pushnil(L); lua_next(L, index); lua_pop(L, 1)) {
        if (lua_type(L, -2) != LUA_TSTRING)
            raise_error(L, "%s must have names for its keys, as in { name = ... }", what);
        check_string(L, -2, "a name");
        lua_pushvalue(L, -2);
        lua_rawseti(L, kept, ++count);
    }
    const char **names = push_buffer(L, count, sizeof *names);
    for (int i = 0; i < count; i++, lua_pop(L, 1)) {
        lua_rawgeti(L, kept, i + 1);
        names[i] = lua_tostring(L, -1);
    }
    qsort(names, count, sizeof *names, compare_names);
    lua_createtable(L, count, 0);
    for (int i = 0; i < count; i++) {
        lua_pushstring(L, names[i]);
        lua_rawseti(L, -2, i + 1);
    }
    lua_replace(L, kept);
    lua_settop(L, kept);
    return count;
}
