// Saved model files, brought into the running game.
#include "model_value.h"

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

// Calls the function on top of the stack for a list of objects, and gives each that shows one of the models
// in the set at `changed` that model again, as a script would.
static void set_models_again(lua_State *L, int changed)
{
    lua_call(L, 0, 1);
    int list = lua_gettop(L);
    for (int i = 1; lua_rawgeti(L, list, i) != LUA_TNIL; i++, lua_settop(L, list)) {
        lua_getfield(L, -1, "model");
        lua_pushvalue(L, -1);
        if (lua_rawget(L, changed) == LUA_TNIL)
            continue;
        lua_pop(L, 1);
        lua_setfield(L, -2, "model");
    }
}

void models_reload(lua_State *L, bool saved)
{
    luaL_checkstack(L, LUA_MINSTACK, "reloading models");
    lua_newtable(L);
    int paths = lua_gettop(L), changed = paths + 1, values = paths + 2, module = paths + 3;
    sn_error error;
    if (saved && game_of(L)->models)
        check_success(L, model_store_begin_trial(game_of(L)->models, list_path, L, &error), &error);
    lua_newtable(L);
    push_model_values(L);
    bool any = false;
    for (int i = 1; lua_rawgeti(L, values, i) != LUA_TNIL; i++, lua_settop(L, values)) {
        if (!is_behind(L, -1))
            continue;
        model_value_refresh(L, -1);
        lua_pushboolean(L, true);
        lua_rawset(L, changed);
        any = true;
    }
    lua_settop(L, values);
    if (any) {
        push_sinew_module(L);
        lua_getfield(L, module, "characters");
        set_models_again(L, changed);
        lua_getfield(L, module, "physics");
        lua_getfield(L, -1, "bodies");
        set_models_again(L, changed);
    }
    lua_settop(L, paths);
}

void models_end_reload(lua_State *L, bool accepted)
{
    if (game_of(L)->models)
        model_store_end_trial(game_of(L)->models, accepted);
}
