#include "physics/body_shortcuts.h"

#include <sinew/physics/world.h>

#include "core/array.h"
#include "physics/body.h"
#include "support/game.h"
#include "support/owner.h"

// A loop over more bodies than this waits for memory, and gains little. Each takes about 450 bytes.
enum { MAX_METATABLES = 1024 };

// Where a table of shortcuts holds its body, or false. No script would try this key on a body.
#define BORROWER LUA_MININTEGER

// Two lists of metatables, and the metatable of every table of shortcuts.
static const char ALL_KEY = 0, SPARE_KEY = 1, BEHIND_KEY = 2;

static int index_behind_shortcuts(lua_State *L)
{
    lua_rawgeti(L, 1, BORROWER);
    lua_copy(L, -1, 1);
    return object_index(L);
}

void shortcuts_open(lua_State *L)
{
    push_registry_table(L, &BEHIND_KEY, NULL);
    object_push_indexer(L, &BODY_KIND, index_behind_shortcuts);
    lua_setfield(L, -2, "__index");
    push_registry_table(L, &SPARE_KEY, NULL);
    lua_pop(L, 2);
}

// Pushes a table with these fields of the one on top of the stack, and room for one more.
static void push_some_fields(lua_State *L, const char *const *names, int count)
{
    lua_createtable(L, 0, count + 1);
    for (int i = 0; i < count; i++) {
        lua_getfield(L, -2, names[i]);
        lua_setfield(L, -2, names[i]);
    }
}

static void append(lua_State *L, const void *list, int index)
{
    push_registry_table(L, list, NULL);
    lua_pushvalue(L, index);
    lua_rawseti(L, -2, (lua_Integer)lua_rawlen(L, -2) + 1);
    lua_pop(L, 1);
}

void shortcuts_add_spare(lua_State *L)
{
    static const char *const METAMETHODS[] = {"__newindex", "__tostring", "__name", "__metatable"};
    static const char *const METHODS[] = {"position_xyz", "velocity_xyz", "apply_force_xyz"};
    int top = lua_gettop(L), shared = top + 2, own = top + 3;
    luaL_checkstack(L, LUA_MINSTACK, "a body");
    push_registry_table(L, &ALL_KEY, NULL);
    lua_Unsigned count = lua_rawlen(L, -1);
    if (count < MAX_METATABLES && count <= sn_world_get_stats(world_of(L)).bodies) {
        lua_rawgetp(L, LUA_REGISTRYINDEX, &BODY_KIND);
        push_some_fields(L, METAMETHODS, SN_COUNT_OF(METAMETHODS));
        lua_getfield(L, shared, "members");
        push_some_fields(L, METHODS, SN_COUNT_OF(METHODS));
        lua_pushboolean(L, false);
        lua_rawseti(L, -2, BORROWER);
        push_registry_table(L, &BEHIND_KEY, NULL);
        lua_setmetatable(L, -2);
        lua_setfield(L, own, "__index");
        append(L, &ALL_KEY, own);
        append(L, &SPARE_KEY, own);
    }
    lua_settop(L, top);
}

void shortcuts_lend(lua_State *L, int index)
{
    if (owner_is_file_running(L))
        return;
    ((object *)lua_touserdata(L, index))->wants_shortcuts = true;
    int top = lua_gettop(L), spares = top + 2;
    bool is_limb = lua_getiuservalue(L, index, OBJECT_CHARACTER) != LUA_TNIL; // it can end without a word
    push_registry_table(L, &SPARE_KEY, NULL);
    lua_Integer last = (lua_Integer)lua_rawlen(L, spares);
    if (last > 0 && !is_limb) {
        lua_rawgeti(L, spares, last);
        lua_getfield(L, -1, "__index");
        lua_pushvalue(L, index);
        lua_rawseti(L, -2, BORROWER);
        lua_pop(L, 1);
        lua_setmetatable(L, index);
        lua_pushnil(L);
        lua_rawseti(L, spares, last);
    }
    lua_settop(L, top);
}

void shortcuts_take_back(lua_State *L, int index)
{
    int top = lua_gettop(L), own = top + 1;
    ((object *)lua_touserdata(L, index))->wants_shortcuts = false;
    if (lua_getmetatable(L, index) && lua_getfield(L, own, "__index") == LUA_TTABLE) {
        lua_pushboolean(L, false);
        lua_rawseti(L, -2, BORROWER);
        lua_rawgetp(L, LUA_REGISTRYINDEX, &BODY_KIND);
        lua_setmetatable(L, index);
        append(L, &SPARE_KEY, own);
    }
    lua_settop(L, top);
}

void shortcuts_take_all_back(lua_State *L)
{
    int all = lua_gettop(L) + 1;
    push_registry_table(L, &ALL_KEY, NULL);
    for (lua_Integer i = 1; lua_rawgeti(L, all, i) != LUA_TNIL; i++, lua_settop(L, all)) {
        lua_getfield(L, -1, "__index");
        if (lua_rawgeti(L, -1, BORROWER) == LUA_TUSERDATA)
            shortcuts_take_back(L, lua_gettop(L));
    }
    lua_settop(L, all - 1);
}
