// The host's way into the reloader, whose rules are in scripts/reload/.
#include "host/reload/reload.h"

#include <lauxlib.h>

#include "core/embedded.h"
#include "game/scene.h"
#include "host/bundle.h"
#include "host/lua/modules.h"
#include "host/lua/state.h"
#include "host/reload/native.h"
#include "model/model.h"
#include "navigation/open.h"
#include "support/assets.h"
#include "support/hooks.h"

static const char RELOADER_KEY = 0, REQUIRE_KEY = 1;

enum { ENVIRONMENT = 1, MODULES };

static sources *sources_of(lua_State *L)
{
    return script_state_of(L)->host->sources;
}

// The reloader's own `require`.
static int require_part(lua_State *L)
{
    const char *name = luaL_checkstring(L, 1);
    if (lua_getfield(L, lua_upvalueindex(MODULES), name) != LUA_TNIL)
        return 1;
    const char *path = lua_pushfstring(L, "%s.lua", luaL_gsub(L, name, ".", "/"));
    const sn_embedded_file *file = sn_embedded_find(sn_embedded_scripts, path);
    luaL_argcheck(L, file, 1, "no such part of the reloader");
    if (luaL_loadbufferx(L, file->bytes, file->size, lua_pushfstring(L, "@sinew/%s", path), "t") != LUA_OK)
        return lua_error(L);
    lua_pushvalue(L, lua_upvalueindex(ENVIRONMENT));
    lua_setupvalue(L, -2, 1);
    lua_call(L, 0, 1);
    lua_pushvalue(L, -1);
    lua_setfield(L, lua_upvalueindex(MODULES), name);
    return 1;
}

// Copies the table on top of the stack and `depth` levels of the tables in it.
static void push_copy(lua_State *L, int depth)
{
    int original = lua_gettop(L);
    lua_newtable(L);
    for (lua_pushnil(L); lua_next(L, original); lua_settop(L, original + 2)) {
        if (depth > 0 && lua_istable(L, -1))
            push_copy(L, depth - 1);
        lua_pushvalue(L, original + 2);
        lua_insert(L, -2);
        lua_rawset(L, original + 1);
    }
}

// A copy of the standard library, which the game cannot change. Only `_G` leads to the game's own.
static void push_environment(lua_State *L)
{
    lua_pushglobaltable(L);
    push_copy(L, 1);
    lua_insert(L, -2);
    lua_setfield(L, -2, "_G");
}

void reload_install(lua_State *L)
{
    if (!script_state_of(L)->host->live)
        return;
    int environment = lua_gettop(L) + 1;
    push_environment(L);
    lua_pushvalue(L, environment);
    lua_newtable(L);
    lua_newtable(L);
    access_register(L);
    chunk_register(L);
    fingerprint_register(L);
    mentions_register(L);
    fields_register(L);
    flows_register(L);
    search_register(L);
    outline_register(L);
    walk_register(L);
    lua_setfield(L, -2, "reload.native");
    lua_pushcclosure(L, require_part, 2);
    lua_pushvalue(L, -1);
    lua_setfield(L, environment, "require");
    lua_pushvalue(L, -1);
    lua_rawsetp(L, LUA_REGISTRYINDEX, &REQUIRE_KEY);

    lua_pushliteral(L, "reload.reloader");
    lua_call(L, 1, 1);
    lua_getfield(L, -1, "run_file");
    lua_setfield(L, LUA_REGISTRYINDEX, MODULES_RUNNER);
    lua_getfield(L, -1, "watch_asset");
    lua_setfield(L, LUA_REGISTRYINDEX, ASSET_WATCHER);
    lua_rawsetp(L, LUA_REGISTRYINDEX, &RELOADER_KEY);
    lua_settop(L, environment - 1);
}

bool reload_poll(lua_State *L)
{
    return sources_poll(sources_of(L));
}

static bool push_reloader_function(lua_State *L, const char *name)
{
    return lua_rawgetp(L, LUA_REGISTRYINDEX, &RELOADER_KEY) != LUA_TNIL &&
           lua_getfield(L, -1, name) != LUA_TNIL;
}

void reload_call_load(lua_State *L)
{
    int load = lua_gettop(L) - 1;
    bool has_runner = push_reloader_function(L, "run_load");
    if (has_runner)
        lua_insert(L, load);
    lua_settop(L, load + (has_runner ? 2 : 1));
    lua_call(L, has_runner ? 2 : 1, 0);
}

// This and the next take whether to look at today's files.
static int is_behind(lua_State *L)
{
    if (models_need_reload(L, lua_toboolean(L, 1)))
        lua_pushboolean(L, true);
    else if (push_reloader_function(L, "is_behind"))
        lua_call(L, 0, 1);
    return 1;
}

static int apply(lua_State *L)
{
    if (push_reloader_function(L, "apply")) {
        models_reload(L, lua_toboolean(L, 1));
        scenes_reload(L);
        navmeshes_reload(L);
        lua_call(L, 1, 1);
    } else {
        lua_pushliteral(L, "");
    }
    return 1;
}

bool reload_is_needed(lua_State *L, reload_source source)
{
    bool was_saved = source == RELOAD_SAVED && sources_begin_trial(sources_of(L));
    sources_end_trial(sources_of(L), false);
    if (was_saved)
        return true;
    lua_pushcfunction(L, is_behind);
    lua_pushboolean(L, source == RELOAD_SAVED);
    script_call_hidden(L, 1, 1); // an error counts as yes, so that reload_apply reports it
    bool is_needed = lua_toboolean(L, -1);
    lua_pop(L, 1);
    return is_needed;
}

bool reload_apply(lua_State *L, reload_source source)
{
    if (source == RELOAD_SAVED)
        sources_begin_trial(sources_of(L));
    lua_pushcfunction(L, apply);
    lua_pushboolean(L, source == RELOAD_SAVED);
    bool applied = script_call_hidden(L, 1, 1);
    hooks_set_call_recorder(NULL); // the watchdog stops a top level with no chance to clean up
    sources_end_trial(sources_of(L), applied);
    models_end_reload(L, applied);
    return applied;
}

void reload_push_window(lua_State *L, const char *name)
{
    int result = lua_gettop(L) + 1;
    if (push_reloader_function(L, "window_of")) {
        lua_pushstring(L, name);
        lua_call(L, 1, 1);
    }
    lua_copy(L, -1, result);
    lua_settop(L, result);
}

static int retune(lua_State *L)
{
    if (!push_reloader_function(L, "retune")) {
        lua_pushliteral(L, "top levels cannot run again with this build of Lua: :restart");
        return 1;
    }
    lua_pushstring(L, lua_touserdata(L, 1));
    lua_call(L, 1, 1);
    return 1;
}

bool reload_retune(lua_State *L, const char *name)
{
    lua_pushcfunction(L, retune);
    lua_pushlightuserdata(L, (void *)name);
    return script_call_hidden(L, 1, 1);
}

void reload_require(lua_State *L, const char *module)
{
    lua_rawgetp(L, LUA_REGISTRYINDEX, &REQUIRE_KEY);
    lua_pushstring(L, module);
    lua_call(L, 1, 1);
}
