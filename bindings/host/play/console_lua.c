#include "host/play/console_lua.h"

#include "host/reload/reload.h"
#include "host/report.h"

#include <lauxlib.h>
#include <stdio.h>
#include <string.h>

typedef struct request {
    const char *function, *file, *text, *words;
    bool inspects;
} request;

// Returns what the function does.
static int call_part(lua_State *L)
{
    const request *asked = lua_touserdata(L, 1);
    lua_settop(L, 0);
    reload_require(L, "console.console");
    lua_getfield(L, 1, asked->function);
    lua_pushstring(L, asked->file);
    lua_pushstring(L, asked->text);
    lua_pushstring(L, asked->words);
    lua_call(L, 3, LUA_MULTRET);
    return lua_gettop(L) - 1;
}

static bool call(lua_State *L, lua_CFunction function, request *asked, int result_count)
{
    lua_pushcfunction(L, function);
    lua_pushlightuserdata(L, asked);
    if (script_call(L, 1, result_count))
        return true;
    problem error;
    problem_take(&error, L);
    problem_report(&error);
    return false;
}

// The line is called from here, so that a traceback has nothing of the console in it.
static int evaluate(lua_State *L)
{
    const request *asked = lua_touserdata(L, 1);
    call_part(L);
    if (lua_isnil(L, 2))
        return lua_error(L);
    lua_call(L, 0, LUA_MULTRET);
    luaL_checkstack(L, LUA_MINSTACK, "too many results");
    for (int i = 2, last = lua_gettop(L); i <= last; i++) {
        if (asked->inspects) {
            lua_getfield(L, 1, "inspect");
            lua_pushvalue(L, i);
            lua_call(L, 1, 1);
            lua_replace(L, i);
        }
        size_t size;
        const char *text = luaL_tolstring(L, i, &size);
        write_output(text, size);
        write_output(i == last || asked->inspects ? "\n" : "\t", 1);
        lua_pop(L, 1);
    }
    return 0;
}

static bool give_to_player(void *devices, const sn_input_event *events, int count)
{
    return player_inject(devices, events, count);
}

void console_lua_run(timeline *line, const char *file, const char *text, bool inspects)
{
    game *running = &line->instance->game;
    bool is_recording = line->inputs->recording.path != NULL;
    uint64_t hash = is_recording ? sn_simulation_hash(running->simulation) : 0;
    timeline_note_edit(line);
    running->divert_input = give_to_player;
    running->divert_user = line->player;
    call(running->L, evaluate, &(request){"compile", file, text, .inspects = inspects}, 0);
    running->divert_input = NULL;
    if (is_recording && sn_simulation_hash(running->simulation) != hash)
        report(
            "this line has changed the world, and the recording holds no code: its replay will diverge here");
}

bool console_lua_find_file(timeline *line, const char *wanted, char file[SN_PATH_SIZE])
{
    lua_State *L = line->instance->game.L;
    if (!call(L, call_part, &(request){"find_file", wanted}, 2))
        return false;
    bool found = !lua_isnil(L, -2);
    if (found)
        snprintf(file, SN_PATH_SIZE, "%s", lua_tostring(L, -2));
    else
        report("%s", lua_tostring(L, -1));
    lua_pop(L, 2);
    return found;
}

void console_lua_complete(timeline *line, const char *file, const char *text, size_t from, const char *words)
{
    const game *running = &line->instance->game;
    lua_State *L = running->L;
    if (!call(L, call_part, &(request){"complete", file, text + from, words}, 2))
        return;
    size_t typed = (size_t)lua_tointeger(L, -1);
    sn_overlays_complete(running->overlays, strlen(text) - typed, lua_tostring(L, -2));
    lua_pop(L, 2);
}
