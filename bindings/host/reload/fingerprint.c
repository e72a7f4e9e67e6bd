// A hash of a value's contents, to tell whether a file passes the same options as it did before.
#include <lauxlib.h>

#include "core/hash.h"
#include "host/lua/allocator.h"
#include "host/reload/native.h"
#include "support/vectors.h"

enum { VALUE = 1, STAND_INS, KNOWN_TABLES };

// Deeper than any option goes.
enum { MAX_DEPTH = 32 };

static uint64_t hash_userdata(lua_State *L)
{
    if (to_vec3(L, -1))
        return sn_hash_bytes(1, to_vec3(L, -1), 3 * sizeof(float));
    if (to_quat(L, -1))
        return sn_hash_bytes(2, to_quat(L, -1), 4 * sizeof(float));
    lua_pushvalue(L, -1);
    bool has_print = lua_rawget(L, lua_upvalueindex(1)) != LUA_TNIL;
    uint64_t print = (uint64_t)lua_tointeger(L, -1);
    lua_pop(L, 1);
    if (has_print)
        return print;
    lua_pushvalue(L, -1);
    uint64_t serial = allocator_serial(L, lua_rawget(L, STAND_INS) == LUA_TNIL ? -2 : -1);
    lua_pop(L, 1);
    return serial;
}

static uint64_t hash_top(lua_State *L, int depth);

static void remember(lua_State *L, int table, uint64_t hash)
{
    lua_pushvalue(L, table);
    lua_pushinteger(L, (lua_Integer)hash);
    lua_rawset(L, KNOWN_TABLES);
}

// A sum, so that the order of the fields does not matter. A table that holds others is hashed once, and
// counts as 0 where a cycle leads back to it.
static uint64_t hash_table(lua_State *L, int depth)
{
    int table = lua_gettop(L);
    luaL_checkstack(L, LUA_MINSTACK, NULL);
    lua_pushvalue(L, table);
    bool is_known = lua_rawget(L, KNOWN_TABLES) != LUA_TNIL, holds_tables = false;
    uint64_t sum = (uint64_t)lua_tointeger(L, -1);
    while (!is_known && lua_next(L, table)) {
        if (!holds_tables && (lua_istable(L, -1) || lua_istable(L, -2))) {
            holds_tables = true;
            remember(L, table, 0);
        }
        uint64_t value = hash_top(L, depth + 1);
        lua_pop(L, 1);
        sum += sn_hash_mix(value + 3 * hash_top(L, depth + 1));
    }
    lua_settop(L, table);
    if (holds_tables)
        remember(L, table, sum);
    return sum;
}

static uint64_t hash_top(lua_State *L, int depth)
{
    int type = lua_type(L, -1);
    uint64_t hash;
    if (type == LUA_TNUMBER) {
        double number = lua_tonumber(L, -1);
        hash = SN_HASH_VALUE(0, number);
    } else if (type == LUA_TSTRING) {
        hash = sn_hash_bytes(0, lua_tostring(L, -1), (size_t)lua_rawlen(L, -1));
    } else if (type == LUA_TTABLE) {
        hash = depth < MAX_DEPTH ? hash_table(L, depth) : 0;
    } else if (type == LUA_TUSERDATA) {
        hash = hash_userdata(L);
    } else if (type == LUA_TFUNCTION && !lua_iscfunction(L, -1) && chunk_tag_of(L, -1) == 0) {
        lua_Debug function; // of one of Sinew's own modules, or from `load`
        lua_pushvalue(L, -1);
        lua_getinfo(L, ">S", &function);
        hash = sn_hash_bytes((uint64_t)function.linedefined, function.source, function.srclen);
    } else {
        uint64_t tag = chunk_tag_of(L, -1);
        hash = tag != 0 ? tag & ~TAG_VERSION_MASK : allocator_serial(L, -1) + (uint64_t)lua_toboolean(L, -1);
    }
    return sn_hash_mix(hash + sn_hash_mix((uint64_t)type));
}

static int fingerprint(lua_State *L)
{
    luaL_checktype(L, STAND_INS, LUA_TTABLE);
    lua_settop(L, STAND_INS);
    lua_newtable(L);
    lua_pushvalue(L, VALUE);
    lua_pushinteger(L, (lua_Integer)hash_top(L, 0));
    return 1;
}

void fingerprint_register(lua_State *L)
{
    lua_newtable(L);
    lua_pushvalue(L, -1);
    lua_setfield(L, -3, "prints");
    lua_pushcclosure(L, fingerprint, 1);
    lua_setfield(L, -2, "fingerprint");
}
