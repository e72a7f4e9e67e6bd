#include "support/game.h"

#include <lauxlib.h>

#include "support/call.h"
#include "support/check.h"

// The registry holds false here while there is no error, so that keeping one allocates nothing.
static const char STEP_ERROR_KEY = 0;

void raise_may_not_change(lua_State *L)
{
    game_phase phase = game_of(L)->phase;
    if (phase == PHASE_DRAW)
        raise_error(L, "sinew.draw may not change the world; do this in sinew.update");
    if (phase == PHASE_STEP)
        raise_error(L, "\"filter\", \"pose\" and `when` functions run inside the step and may not change the "
                       "world; do this in sinew.update or an event handler");

    raise_error(L, "a __gc metamethod may not change the world, because when it runs is unpredictable");
}

static void clear_step_error(lua_State *L)
{
    lua_pushboolean(L, false);
    lua_rawsetp(L, LUA_REGISTRYINDEX, &STEP_ERROR_KEY);
}

bool call_in_step(game *self, lua_CFunction function, void *data)
{
    lua_State *L = self->L;
    if (!lua_checkstack(L, 4))
        return false;
    int top = lua_gettop(L);
    lua_rawgetp(L, LUA_REGISTRYINDEX, &STEP_ERROR_KEY);
    bool succeeded = !lua_toboolean(L, -1);
    if (succeeded) {
        game_phase outer = self->phase;
        self->phase = PHASE_STEP;
        lua_pushcfunction(L, script_traceback);
        lua_pushcfunction(L, function);
        lua_pushlightuserdata(L, data);
        succeeded = lua_pcall(L, 1, 0, top + 2) == LUA_OK;
        self->phase = outer;
        if (!succeeded)
            lua_rawsetp(L, LUA_REGISTRYINDEX, &STEP_ERROR_KEY);
    }
    lua_settop(L, top);
    return succeeded;
}

void raise_step_error(lua_State *L)
{
    lua_rawgetp(L, LUA_REGISTRYINDEX, &STEP_ERROR_KEY);
    clear_step_error(L);
    if (lua_toboolean(L, -1))
        lua_error(L);
    lua_pop(L, 1);
}

static void push_weak_table(lua_State *L, const char *mode)
{
    lua_newtable(L);
    lua_createtable(L, 0, 1);
    lua_pushstring(L, mode);
    lua_setfield(L, -2, "__mode");
    lua_setmetatable(L, -2);
}

void push_registry_table(lua_State *L, const void *key, const char *weak)
{
    if (lua_rawgetp(L, LUA_REGISTRYINDEX, key) == LUA_TTABLE)
        return;
    lua_pop(L, 1);
    if (weak)
        push_weak_table(L, weak);
    else
        lua_newtable(L);
    lua_pushvalue(L, -1);
    lua_rawsetp(L, LUA_REGISTRYINDEX, key);
}
