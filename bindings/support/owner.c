#include "support/owner.h"

#include "support/object.h"

static const char CURRENT_KEY = 0, FILE_KEY = 1;

// Beside its objects, an owner holds the length at which it is next swept for dead ones, or ENDED.
enum { SWEEP_AT = 0, ENDED = -1, FIRST_SWEEP = 64 };

static lua_Integer sweep_length(lua_State *L, int owner)
{
    lua_Integer length = lua_rawgeti(L, owner, SWEEP_AT) == LUA_TNIL ? FIRST_SWEEP : lua_tointeger(L, -1);
    lua_pop(L, 1);
    return length;
}

static void set_sweep_length(lua_State *L, int owner, lua_Integer length)
{
    lua_pushinteger(L, length);
    lua_rawseti(L, owner, SWEEP_AT);
}

// A level that fires bullets for an hour must not keep them all.
static void drop_dead_objects(lua_State *L, int owner)
{
    lua_Integer length = (lua_Integer)lua_rawlen(L, owner), kept = 0;
    for (lua_Integer i = 1; i <= length; i++) {
        lua_rawgeti(L, owner, i);
        lua_pushnil(L);
        lua_rawseti(L, owner, i);
        if (((const object *)lua_touserdata(L, -1))->destroyed)
            lua_pop(L, 1);
        else
            lua_rawseti(L, owner, ++kept);
    }
    set_sweep_length(L, owner, 2 * kept + FIRST_SWEEP);
}

static void add_to_owner(lua_State *L, const void *key, int index)
{
    int owner = lua_gettop(L) + 1;
    if (lua_rawgetp(L, LUA_REGISTRYINDEX, key) == LUA_TTABLE && !owner_has_ended(L, owner)) {
        if ((lua_Integer)lua_rawlen(L, owner) >= sweep_length(L, owner))
            drop_dead_objects(L, owner);
        lua_pushvalue(L, index);
        lua_rawseti(L, owner, (lua_Integer)lua_rawlen(L, owner) + 1);
    }
    lua_pop(L, 1);
}

void owner_adopt(lua_State *L, int index)
{
    index = lua_absindex(L, index);
    add_to_owner(L, &CURRENT_KEY, index);
    add_to_owner(L, &FILE_KEY, index);
}

void owner_push_current(lua_State *L)
{
    lua_rawgetp(L, LUA_REGISTRYINDEX, &CURRENT_KEY);
}

void owner_set_current(lua_State *L)
{
    lua_rawsetp(L, LUA_REGISTRYINDEX, &CURRENT_KEY);
}

void owner_call(lua_State *L, int owner, int argument_count, int result_count)
{
    int previous = lua_gettop(L) - argument_count;
    owner_push_current(L);
    lua_insert(L, previous);
    lua_pushvalue(L, owner);
    owner_set_current(L);
    lua_call(L, argument_count, result_count);
    lua_rotate(L, previous, -1);
    owner_set_current(L);
}

static int close_guard(lua_State *L)
{
    lua_rawgeti(L, 1, 1);
    owner_set_current(L);
    return 0;
}

void owner_push_guard(lua_State *L)
{
    lua_createtable(L, 1, 0);
    owner_push_current(L);
    lua_rawseti(L, -2, 1);
    if (luaL_newmetatable(L, "sinew.owner_guard")) {
        lua_pushcfunction(L, close_guard);
        lua_setfield(L, -2, "__close");
    }
    lua_setmetatable(L, -2);
}

void owner_set_file(lua_State *L)
{
    lua_rawsetp(L, LUA_REGISTRYINDEX, &FILE_KEY);
}

void owner_end(lua_State *L, int index)
{
    index = lua_absindex(L, index);
    set_sweep_length(L, index, ENDED);
    for (lua_Integer i = (lua_Integer)lua_rawlen(L, index); i > 0; i--) {
        lua_rawgeti(L, index, i);
        lua_pushnil(L);
        lua_rawseti(L, index, i);
        object_destroy(L, -1);
        lua_pop(L, 1);
    }
}

bool owner_has_ended(lua_State *L, int index)
{
    return lua_istable(L, index) && sweep_length(L, lua_absindex(L, index)) == ENDED;
}

void owner_open(lua_State *L)
{
    lua_pushboolean(L, false);
    owner_set_current(L);
    lua_pushboolean(L, false);
    owner_set_file(L);
}
