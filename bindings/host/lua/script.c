#include "host/lua/script.h"

#include <lauxlib.h>
#include <lualib.h>
#include <stdlib.h>

#include "core/system.h"
#include "host/lua/allocator.h"
#include "host/lua/layout.h"
#include "host/lua/state.h"
#include "host/report.h"
#include "support/game.h"
#include "support/hooks.h"
#include "support/owner.h"

// Earlier releases cannot say when a finalizer is running, and 5.4.5 has a lua_resetthread of its own.
_Static_assert(LUA_VERSION_NUM == 504 &&
                   (LUA_VERSION_RELEASE_NUM == 50404 || LUA_VERSION_RELEASE_NUM >= 50406),
               "Sinew needs Lua 5.4.4, or 5.4.6 or later");

script_host *script_host_create(sn_heap *heap, bool live)
{
    script_host *host = calloc(1, sizeof *host);
    if (!host)
        return NULL;
    host->heap = heap;
    host->live = live;
    host->sources = sources_create(live);
    watchdog_start();
    return host;
}

void script_host_destroy(script_host *host)
{
    watchdog_stop();
    open_files_close_all(&host->files);
    sources_destroy(host->sources);
    free(host);
}

void script_host_make_live(script_host *host)
{
    host->live = true;
}

bool script_is_silent(lua_State *L)
{
    return game_of(L)->silent;
}

// A silent tick still calls __tostring, which may change things.
static int print_unless_silent(lua_State *L)
{
    int count = lua_gettop(L);
    luaL_Buffer line;
    luaL_buffinit(L, &line);
    for (int i = 1; i <= count; i++) {
        if (i > 1)
            luaL_addchar(&line, '\t');
        luaL_tolstring(L, i, NULL);
        luaL_addvalue(&line);
    }
    luaL_addchar(&line, '\n');
    if (!script_is_silent(L)) {
        write_output(luaL_buffaddr(&line), luaL_bufflen(&line));
        fflush(stdout);
    }
    return 0;
}

// Takes what `warn` is given, and the errors of finalizers, piece by piece.
static void write_warning(void *user, const char *piece, int continues)
{
    lua_State *L = user;
    script_host *host = script_state_of(L)->host;
    bool is_control = !host->in_warning && !continues && piece[0] == '@';
    if (!is_control && !script_is_silent(L))
        report_piece("%s%s%s", host->in_warning ? "" : "sinew: warning: ", piece, continues ? "" : "\n");
    host->in_warning = continues;
}

static int panic(lua_State *L)
{
    sn_fatal("%s", lua_type(L, -1) == LUA_TSTRING ? lua_tostring(L, -1) : "an unprotected error in Lua");
}

lua_State *script_open(script_host *host, struct game *owner, uint64_t seed)
{
    sources_begin_trial(host->sources);
    open_files_close_all(&host->files);
    script_state *state = SN_HEAP_NEW(host->heap, script_state, 1);
    state->host = host;
    state->stream = &state->simulation;
    state->simulation.random.state = seed;
    state->drawing.random.state = sn_hash_mix(~seed);

    lua_State *L = allocator_open_state(state);
    if (!L)
        sn_fatal("there is not enough memory for Lua to start");
    if (!layout_is_as_expected(L))
        sn_fatal("this build of Lua lays out its tables in a way that Sinew cannot read");
    *(struct game **)lua_getextraspace(L) = owner;
    lua_atpanic(L, panic);
    lua_setwarnf(L, write_warning, L);
    owner_open(L);

    luaL_openlibs(L);
    collector_open(L);
    hooks_open(L);
    lua_register(L, "print", print_unless_silent);
    ordered_pairs_open(L);
    stable_sort_open(L);
    portable_math_open(L);
    portable_io_open(L);
    modules_open(L);
    return L;
}

void script_host_end_start(script_host *host, bool started)
{
    sources_end_trial(host->sources, started);
}

void script_set_drawing(lua_State *L, bool drawing)
{
    script_state *state = script_state_of(L);
    state->stream = drawing ? &state->drawing : &state->simulation;
}

uint64_t script_bytes_allocated(lua_State *L)
{
    return script_state_of(L)->bytes_allocated;
}
