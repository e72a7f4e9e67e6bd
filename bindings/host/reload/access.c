// The reloader's access to the state's own workings: files, serial numbers, the random stream and owners.
#include <lauxlib.h>

#include "host/lua/allocator.h"
#include "host/lua/modules.h"
#include "host/reload/native.h"
#include "support/object.h"
#include "support/owner.h"

static int read_text(lua_State *L)
{
    const char *name = luaL_checkstring(L, 1);
    const sn_bytes *bytes = sources_text(script_state_of(L)->host->sources, luaL_checkstring(L, 2), NULL);
    if (!bytes)
        return 0;
    modules_push_text(L, name, (const char *)bytes->data, bytes->size);
    return 1;
}

static int read_stamp(lua_State *L)
{
    lua_pushinteger(L, (lua_Integer)sources_stamp(script_state_of(L)->host->sources, luaL_checkstring(L, 1)));
    return 1;
}

static int game_folder(lua_State *L)
{
    modules_push_path(L, ".");
    return 1;
}

static int serial(lua_State *L)
{
    luaL_checkany(L, 1);
    lua_pushinteger(L, (lua_Integer)allocator_serial(L, 1));
    return 1;
}

static int next_serial(lua_State *L)
{
    lua_pushinteger(L, (lua_Integer)script_state_of(L)->stream->next_serial);
    return 1;
}

static int take_serial(lua_State *L)
{
    luaL_argcheck(L, chunk_tag_of(L, 1) != 0 && chunk_tag_of(L, 2) != 0, 1, "not a file's function");
    allocator_set_serial(L, 1, allocator_serial(L, 2));
    return 0;
}

static int random_state(lua_State *L)
{
    sn_random *random = &script_state_of(L)->stream->random;
    lua_Integer previous = (lua_Integer)random->state;
    random->state = (uint64_t)luaL_optinteger(L, 1, previous);
    lua_pushinteger(L, previous);
    return 1;
}

static int collect_objects(lua_State *L)
{
    lua_settop(L, 1);
    script_state_of(L)->in_top_level = lua_istable(L, 1);
    if (!lua_istable(L, 1))
        lua_pushboolean(L, false);
    owner_set_file(L);
    return 0;
}

static int destroy(lua_State *L)
{
    const object *self = to_object(L, 1, NULL);
    if (self && self->kind->destroy)
        object_destroy(L, 1);
    return 0;
}

enum { ORIGINAL = 1, HANDLER };

static int call_intercepted(lua_State *L)
{
    bool intercepts = script_state_of(L)->in_top_level;
    if (intercepts)
        lua_pushvalue(L, lua_upvalueindex(HANDLER));
    lua_pushvalue(L, lua_upvalueindex(ORIGINAL));
    lua_rotate(L, 1, intercepts ? 2 : 1);
    lua_call(L, lua_gettop(L) - 1, LUA_MULTRET);
    return lua_gettop(L);
}

static int intercept(lua_State *L)
{
    lua_settop(L, HANDLER);
    lua_pushcclosure(L, call_intercepted, HANDLER);
    return 1;
}

static int unordered_next(lua_State *L)
{
    luaL_checktype(L, 1, LUA_TTABLE);
    lua_settop(L, 2);
    return lua_next(L, 1) ? 2 : 0;
}

static int copy_table(lua_State *L)
{
    luaL_checktype(L, 1, LUA_TTABLE);
    lua_Integer room = luaL_optinteger(L, 2, LUA_MAXINTEGER);
    lua_settop(L, 1);
    lua_newtable(L);
    for (lua_pushnil(L); lua_next(L, 1);) {
        if (--room < 0)
            return 0;
        lua_pushvalue(L, -2);
        lua_insert(L, -2);
        lua_rawset(L, 2);
    }
    return 1;
}

void access_register(lua_State *L)
{
    static const luaL_Reg FUNCTIONS[] = {
        {"read_text", read_text},
        {"read_stamp", read_stamp},
        {"game_folder", game_folder},
        {"serial", serial},
        {"next_serial", next_serial},
        {"take_serial", take_serial},
        {"random_state", random_state},
        {"collect_objects", collect_objects},
        {"destroy", destroy},
        {"intercept", intercept},
        {"next", unordered_next},
        {"copy", copy_table},
        {NULL, NULL},
    };
    luaL_setfuncs(L, FUNCTIONS, 0);
}
