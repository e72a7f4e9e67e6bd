#include "support/call.h"

#include <lauxlib.h>
#include <string.h>

#include "support/check.h"
#include "support/hooks.h"
#include "support/members.h"
#include "support/owner.h"
#include "support/watchdog.h"

#define TRACEBACK_HEADING "\nstack traceback:"
#define RELOADER_FOLDER "sinew/reload/"

// Finding a frame takes time in proportion to its depth, and an overflowed stack has 200,000.
enum { MAX_FRAMES_SHOWN = 24, MAX_FRAMES_SEARCHED = 400 };

static void make_text(lua_State *L)
{
    int error = lua_gettop(L);
    if (lua_isstring(L, error))
        lua_pushstring(L, lua_tostring(L, error));
    else if (!luaL_callmeta(L, error, "__tostring") || lua_type(L, -1) != LUA_TSTRING)
        lua_pushfstring(L, "an error was raised with a %s value and no message", luaL_typename(L, error));
    lua_replace(L, error);
    lua_settop(L, error);
}

// The reloader stands between a top level and what it calls, so Lua may give the reloader's line for the
// error.
static void blame_the_game(lua_State *L)
{
    const char *message = lua_tostring(L, -1), *rest = strstr(message, ": ");
    if (strncmp(message, RELOADER_FOLDER, strlen(RELOADER_FOLDER)) != 0 || !rest)
        return;
    push_script_location(L);
    bool is_games = !is_built_in_script(lua_tostring(L, -1));
    lua_pushfstring(L, "%s%s", is_games ? lua_tostring(L, -1) : "", rest + strlen(": "));
    lua_replace(L, -3);
    lua_pop(L, 1);
}

const char *find_callback_name(lua_State *L, lua_Debug *frame)
{
    int function = lua_gettop(L) + 1;
    lua_getinfo(L, "f", frame);
    push_sinew_module(L);
    for (lua_pushnil(L); lua_next(L, function + 1); lua_pop(L, 1))
        if (lua_rawequal(L, -1, function) && lua_type(L, -2) == LUA_TSTRING)
            return lua_tostring(L, -2);
    return NULL;
}

bool has_call_name(const lua_Debug *frame)
{
    return frame->name && strcmp(frame->name, "?") != 0 && strcmp(frame->name, "integer index") != 0;
}

static void push_frame(lua_State *L, lua_State *thread, lua_Debug *frame)
{
    int result = lua_gettop(L) + 1;
    const char *callback = thread == L ? find_callback_name(L, frame) : NULL;
    lua_pushfstring(L, "\n\t%s:%d: in ", frame->short_src, frame->currentline);
    if (callback)
        lua_pushfstring(L, "function 'sinew.%s'", callback);
    else if (frame->linedefined == 0)
        lua_pushliteral(L, "the top level");
    else if (has_call_name(frame))
        lua_pushfstring(L, "function '%s'", frame->name);
    else
        lua_pushfstring(L, "the function at line %d", frame->linedefined);
    lua_concat(L, 2);
    lua_copy(L, -1, result);
    lua_settop(L, result);
}

void add_traceback(lua_State *L, lua_State *thread)
{
    luaL_checkstack(L, LUA_MINSTACK, "a traceback");
    make_text(L);
    blame_the_game(L);
    if (strstr(lua_tostring(L, -1), TRACEBACK_HEADING))
        return;
    hooks_report_error(L, thread);
    lua_Debug frame;
    int shown = 0;
    for (int level = 0; level < MAX_FRAMES_SEARCHED && lua_getstack(thread, level, &frame); level++) {
        lua_getinfo(thread, "Sln", &frame);
        if (frame.currentline <= 0 || is_built_in_script(frame.short_src))
            continue;
        lua_pushstring(L, shown == 0 ? TRACEBACK_HEADING : "");
        if (shown++ < MAX_FRAMES_SHOWN)
            push_frame(L, thread, &frame);
        else
            lua_pushliteral(L, "\n\t...");
        lua_concat(L, 3);
        if (shown > MAX_FRAMES_SHOWN)
            return;
    }
}

int script_traceback(lua_State *L)
{
    lua_settop(L, 1);
    add_traceback(L, L);
    return 1;
}

static bool call(lua_State *L, int argument_count, int result_count, bool hidden)
{
    int owner = lua_gettop(L) - argument_count, handler = owner + 1;
    owner_push_current(L);
    lua_pushcfunction(L, script_traceback);
    lua_rotate(L, owner, 2);

    hook_scope scope;
    hooks_enter(&scope, L, hidden);
    watchdog_begin();
    bool succeeded = lua_pcall(L, argument_count, result_count, handler) == LUA_OK;
    watchdog_end();
    hooks_leave(&scope);

    lua_remove(L, handler);
    lua_rotate(L, owner, -1);
    owner_set_current(L); // an error jumps past whatever would have put it back
    return succeeded;
}

bool script_call(lua_State *L, int argument_count, int result_count)
{
    return call(L, argument_count, result_count, false);
}

bool script_call_hidden(lua_State *L, int argument_count, int result_count)
{
    return call(L, argument_count, result_count, true);
}
