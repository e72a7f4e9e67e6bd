// The host's way into the reloader, whose rules are in scripts/reload/.
#include "host/reload/reload.h"

#include <lauxlib.h>

#include "host/lua/state.h"
#include "host/reload/native.h"

static sources *sources_of(lua_State *L)
{
    return script_state_of(L)->host->sources;
}

void reload_install(lua_State *L)
{
    (void)L;
}

bool reload_poll(lua_State *L)
{
    return sources_poll(sources_of(L));
}

bool reload_is_needed(lua_State *L, reload_source source)
{
    bool differs = source == RELOAD_SAVED && sources_begin_trial(sources_of(L));
    sources_end_trial(sources_of(L), false);
    return differs;
}

bool reload_apply(lua_State *L, reload_source source)
{
    (void)source;
    lua_pushliteral(L, "this build cannot reload a running game; restart it");
    return false;
}
