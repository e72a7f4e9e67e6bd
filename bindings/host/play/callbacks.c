#include "host/play/callbacks.h"

#include "host/reload/reload.h"
#include "support/call.h"
#include "support/check.h"
#include "support/members.h"

bool push_callback(lua_State *L, const char *name)
{
    push_sinew_module(L);
    lua_pushstring(L, name);
    int type = lua_rawget(L, -2);
    lua_remove(L, -2);
    if (type == LUA_TFUNCTION)
        return true;
    if (type != LUA_TNIL)
        raise_error(L, "sinew.%s must be a function, not a %s", name, lua_typename(L, type));
    lua_pop(L, 1);
    return false;
}

void call_load_with(lua_State *L)
{
    if (push_callback(L, "load")) {
        lua_pushvalue(L, -2);
        reload_call_load(L);
    }
    lua_pop(L, 1);
}

static int call_named(lua_State *L)
{
    if (push_callback(L, lua_touserdata(L, 1)))
        lua_call(L, 0, 0);
    return 0;
}

bool call_callback(lua_State *L, const char *name)
{
    lua_pushcfunction(L, call_named);
    lua_pushlightuserdata(L, (void *)name);
    return script_call(L, 1, 0);
}
