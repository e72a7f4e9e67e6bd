// Saved model files, brought into the running game.
#include "model/model_value.h"

#include "support/check.h"
#include "support/game.h"
#include "support/members.h"

static bool is_behind(lua_State *L, int index)
{
    const model_value *value = check_model_value(L, index, "model");
    return value->model != model_entry_model(value->entry);
}

bool models_need_reload(lua_State *L, bool saved)
{
    if (!game_of(L)->models)
        return false;
    bool needed = saved && model_store_has_changed_files(game_of(L)->models);
    push_model_values(L);
    for (lua_Integer i = (lua_Integer)lua_rawlen(L, -1); i > 0 && !needed; i--, lua_pop(L, 1)) {
        lua_rawgeti(L, -1, i);
        needed = is_behind(L, -1);
    }
    lua_pop(L, 1);
    return needed;
}

// Adds a name to the list on top of the stack, once.
static void list_path(void *user, const char *name)
{
    lua_State *L = user;
    lua_Integer count = (lua_Integer)lua_rawlen(L, -1);
    bool is_listed = false;
    lua_pushstring(L, name);
    for (lua_Integer i = 1; i <= count && !is_listed; i++, lua_pop(L, 1)) {
        lua_rawgeti(L, -2, i);
        is_listed = lua_rawequal(L, -1, -2);
    }
    if (is_listed)
        lua_pop(L, 1);
    else
        lua_rawseti(L, -2, count + 1);
}

// Pushes sinew.physics[name].
static void push_physics_function(lua_State *L, const char *name)
{
    push_sinew_module(L);
    lua_getfield(L, -1, "physics");
    lua_getfield(L, -1, name);
    lua_replace(L, -3);
    lua_pop(L, 1);
}

// If the model at `value` has a shape in this slot, makes it again and notes that the new replaces the old.
static void remake_shape(lua_State *L, int value, int slot, const char *constructor, int replacements)
{
    if (lua_getiuservalue(L, value, slot) == LUA_TNIL) {
        lua_pop(L, 1);
        return;
    }
    lua_pushnil(L);
    lua_setiuservalue(L, value, slot);
    push_physics_function(L, constructor);
    lua_pushvalue(L, value);
    lua_call(L, 1, 1);
    lua_rawset(L, replacements);
}

// For each object in the list on top of the stack: if the property's value is a key of the table at
// `replacements`, assigns the replacement, as a script would.
static void replace_property(lua_State *L, const char *name, int replacements)
{
    int list = lua_gettop(L);
    for (int i = 1; lua_rawgeti(L, list, i) != LUA_TNIL; i++, lua_settop(L, list)) {
        lua_getfield(L, -1, name);
        if (lua_rawget(L, replacements) != LUA_TNIL)
            lua_setfield(L, -2, name);
    }
    lua_settop(L, list);
}

static void replace_in_world(lua_State *L, int replacements)
{
    push_sinew_module(L);
    lua_getfield(L, -1, "characters");
    lua_call(L, 0, 1);
    replace_property(L, "model", replacements);
    push_physics_function(L, "bodies");
    lua_call(L, 0, 1);
    replace_property(L, "model", replacements);
    replace_property(L, "shape", replacements);
}

void models_reload(lua_State *L, bool saved)
{
    luaL_checkstack(L, LUA_MINSTACK, "reloading models");
    lua_newtable(L);
    int paths = lua_gettop(L), replacements = paths + 1, values = paths + 2, value = paths + 3;
    sn_error error;
    if (saved && game_of(L)->models)
        check_success(L, model_store_begin_trial(game_of(L)->models, list_path, L, &error), &error);
    lua_newtable(L);
    push_model_values(L);
    bool any = false;
    for (int i = 1; lua_rawgeti(L, values, i) != LUA_TNIL; i++, lua_settop(L, values)) {
        if (!is_behind(L, value))
            continue;
        model_value_refresh(L, value);
        remake_shape(L, value, MODEL_SLOT_HULL, "hull", replacements);
        remake_shape(L, value, MODEL_SLOT_MESH, "mesh", replacements);
        lua_pushvalue(L, value);
        lua_rawset(L, replacements);
        any = true;
    }
    if (any)
        replace_in_world(L, replacements);
    lua_settop(L, paths);
}

void models_end_reload(lua_State *L, bool accepted)
{
    if (game_of(L)->models)
        model_store_end_trial(game_of(L)->models, accepted);
}
