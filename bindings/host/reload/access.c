// The reloader's access to the state's own workings: files, serial numbers, the random stream and owners.
#include <lauxlib.h>

#include "host/lua/allocator.h"
#include "host/lua/modules.h"
#include "host/reload/bytecode.h"
#include "host/reload/native.h"
#include "support/hooks.h"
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

static int read_bytes(lua_State *L)
{
    const sn_bytes *bytes = sources_text(script_state_of(L)->host->sources, luaL_checkstring(L, 1), NULL);
    if (bytes)
        lua_pushlstring(L, (const char *)bytes->data, bytes->size);
    return bytes != NULL;
}

static int path_of(lua_State *L)
{
    modules_push_path(L, luaL_checkstring(L, 1));
    return 1;
}

static int is_lua_function(lua_State *L)
{
    lua_pushboolean(L, lua_isfunction(L, 1) && !lua_iscfunction(L, 1));
    return 1;
}

static const char CALLED_KEY = 0;

static void record_call(lua_State *L, lua_Debug *event)
{
    lua_getinfo(L, "S", event);
    uint64_t tag = bytecode_tag(event->source, event->srclen);
    if (tag == 0)
        return;
    if (lua_rawgetp(L, LUA_REGISTRYINDEX, &CALLED_KEY) == LUA_TTABLE) {
        lua_pushboolean(L, true);
        lua_rawseti(L, -2, (lua_Integer)(tag & ~TAG_VERSION_MASK));
    }
    lua_pop(L, 1);
}

static int note_calls(lua_State *L)
{
    lua_settop(L, 1);
    hooks_set_call_recorder(lua_istable(L, 1) ? record_call : NULL);
    lua_rawgetp(L, LUA_REGISTRYINDEX, &CALLED_KEY);
    lua_insert(L, 1);
    lua_rawsetp(L, LUA_REGISTRYINDEX, &CALLED_KEY);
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

enum { ORIGINAL = 1, HANDLER, ALWAYS, IS_BARE };

static int return_all(lua_State *L, int status, lua_KContext context)
{
    (void)status;
    (void)context;
    return lua_gettop(L);
}

static int call_intercepted(lua_State *L)
{
    bool intercepts = script_state_of(L)->in_top_level || lua_toboolean(L, lua_upvalueindex(ALWAYS));
    if (!intercepts && lua_toboolean(L, lua_upvalueindex(IS_BARE))) // so that it costs next to nothing
        return lua_tocfunction(L, lua_upvalueindex(ORIGINAL))(L);
    if (intercepts)
        lua_pushvalue(L, lua_upvalueindex(HANDLER));
    lua_pushvalue(L, lua_upvalueindex(ORIGINAL));
    lua_rotate(L, 1, intercepts ? 2 : 1);
    lua_callk(L, lua_gettop(L) - 1, LUA_MULTRET, 0, return_all);
    return return_all(L, LUA_OK, 0);
}

static int intercept(lua_State *L)
{
    lua_settop(L, ALWAYS);
    bool is_bare = lua_iscfunction(L, ORIGINAL) && !lua_getupvalue(L, ORIGINAL, 1);
    lua_settop(L, ALWAYS);
    lua_pushboolean(L, is_bare);
    lua_pushcclosure(L, call_intercepted, IS_BARE);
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
        {"read_bytes", read_bytes},
        {"path_of", path_of},
        {"is_lua_function", is_lua_function},
        {"note_calls", note_calls},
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
