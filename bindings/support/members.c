#include "support/members.h"

#include <string.h>

#include "core/hint.h"
#include "support/check.h"
#include "support/game.h"

static const char SINEW_KEY = 0;

// A module's metamethods have these upvalues.
enum { MODULE_PROPERTIES = 1, MODULE_NAME };

// A game sets these, so they are nil until it does.
static const char *const CALLBACKS[] = {"load", "update", "draw", "reloaded", "quitting", NULL};

static void offer_keys(lua_State *L, int table, sn_hint *hint)
{
    for (lua_pushnil(L); lua_next(L, table); lua_pop(L, 1))
        if (lua_type(L, -2) == LUA_TSTRING)
            sn_hint_offer(hint, lua_tostring(L, -2));
}

static _Noreturn void raise_unknown_in(lua_State *L, int members, int more_members, int key,
                                       const char *owner)
{
    if (lua_type(L, key) != LUA_TSTRING)
        raise_type_error(L, key, lua_pushfstring(L, "a key of %s", owner), "a name");
    sn_hint hint = sn_hint_for(lua_tostring(L, key));
    offer_keys(L, members, &hint);
    offer_keys(L, more_members, &hint);
    raise_error(L, "%s has no member \"%.100s\"%s", owner, hint.wrong, sn_hint_text(&hint));
}

void raise_unknown_member(lua_State *L, int members, int key, const char *owner)
{
    members = lua_absindex(L, members);
    raise_unknown_in(L, members, members, key, owner);
}

void push_new_metatable(lua_State *L, const char *name)
{
    lua_newtable(L);
    lua_pushstring(L, name);
    lua_setfield(L, -2, "__name");
    lua_pushstring(L, name);
    lua_setfield(L, -2, "__metatable");
}

void catalogue_members(lua_State *L, const char *name, int members)
{
    members = lua_absindex(L, members);
    luaL_getsubtable(L, LUA_REGISTRYINDEX, "sinew.members");
    lua_pushvalue(L, members);
    lua_setfield(L, -2, name);
    lua_pop(L, 1);
}

static const property *find_module_property(lua_State *L)
{
    check_table(L, 1, "a module");
    lua_pushvalue(L, 2);
    lua_rawget(L, lua_upvalueindex(MODULE_PROPERTIES));
    const property *found = lua_touserdata(L, -1);
    lua_pop(L, 1);
    return found;
}

static const char *module_name(lua_State *L)
{
    return lua_tostring(L, lua_upvalueindex(MODULE_NAME));
}

static bool is_root_module(lua_State *L)
{
    return strcmp(module_name(L), "sinew") == 0;
}

static bool is_callback(lua_State *L, int key)
{
    for (int i = 0; lua_type(L, key) == LUA_TSTRING && CALLBACKS[i]; i++)
        if (strcmp(CALLBACKS[i], lua_tostring(L, key)) == 0)
            return true;
    return false;
}

static int module_index(lua_State *L)
{
    const property *found = find_module_property(L);
    if (found)
        return found->get(L);
    if (is_root_module(L) && is_callback(L, 2))
        return 0;
    raise_unknown_in(L, 1, lua_upvalueindex(MODULE_PROPERTIES), 2, module_name(L));
}

// A misspelt callback would otherwise never be called, with nothing to say why.
static _Noreturn void raise_unknown_callback(lua_State *L)
{
    sn_hint hint = sn_hint_for(check_string(L, 2, "a key of sinew"));
    for (int i = 0; CALLBACKS[i]; i++)
        sn_hint_offer(&hint, CALLBACKS[i]);
    raise_error(L, "sinew has no callback \"%.100s\"%s", hint.wrong, sn_hint_text(&hint));
}

static int module_newindex(lua_State *L)
{
    lua_settop(L, 3);
    const property *found = find_module_property(L);
    if (found && !found->set)
        raise_error(L, "%s.%s is read-only", module_name(L), found->name);
    if (found) {
        check_may_change(L);
        return found->set(L);
    }
    if (!is_root_module(L))
        raise_unknown_in(L, 1, lua_upvalueindex(MODULE_PROPERTIES), 2, module_name(L));
    if (!is_callback(L, 2))
        raise_unknown_callback(L);
    lua_rawset(L, 1);
    return 0;
}

static void push_new_module(lua_State *L, const char *full_name)
{
    static const luaL_Reg metamethods[] = {{"__index", module_index}, {"__newindex", module_newindex}, {0}};
    lua_newtable(L);
    lua_newtable(L);
    lua_newtable(L);
    lua_pushvalue(L, -1);
    lua_setfield(L, -3, "properties");
    catalogue_members(L, full_name, -1);
    lua_pushstring(L, full_name);
    luaL_setfuncs(L, metamethods, 2);
    lua_setmetatable(L, -2);
}

void push_sinew_module(lua_State *L)
{
    if (lua_rawgetp(L, LUA_REGISTRYINDEX, &SINEW_KEY) == LUA_TTABLE)
        return;
    lua_pop(L, 1);
    push_new_module(L, "sinew");
    lua_pushvalue(L, -1);
    lua_rawsetp(L, LUA_REGISTRYINDEX, &SINEW_KEY);
    lua_pushvalue(L, -1);
    lua_setglobal(L, "sinew");
}

static void push_submodule(lua_State *L, int sinew, const char *name)
{
    lua_pushstring(L, name);
    if (lua_rawget(L, sinew) == LUA_TTABLE)
        return;
    push_new_module(L, lua_pushfstring(L, "sinew.%s", name));
    lua_pushstring(L, name);
    lua_pushvalue(L, -2);
    lua_rawset(L, sinew);
}

void module_add(lua_State *L, const char *name, const luaL_Reg *functions, const property *properties)
{
    int sinew = lua_gettop(L);
    if (name)
        push_submodule(L, sinew, name);
    for (; functions && functions->name; functions++) {
        lua_pushstring(L, functions->name);
        lua_pushcfunction(L, functions->func);
        lua_rawset(L, -3);
    }
    luaL_getmetafield(L, -1, "properties");
    for (; properties && properties->name; properties++) {
        lua_pushlightuserdata(L, (void *)properties);
        lua_setfield(L, -2, properties->name);
    }
    lua_settop(L, sinew);
}
