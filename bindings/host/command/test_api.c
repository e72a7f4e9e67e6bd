#include "host/command/test_api.h"

#include "host/command/commands.h"
#include "host/lua/modules.h"
#include "host/play/callbacks.h"
#include "host/play/test_list.h"
#include "host/play/tick.h"
#include "platform/terminal.h"
#include "support/check.h"

#include <lauxlib.h>
#include <limits.h>

// The test_subject; why the running test is skipped; and the folder of its file.
static const char SUBJECT_KEY = 0, SKIP_KEY = 0, FOLDER_KEY = 0;

// Checks a call of a method that drives the game. The game itself may not call one.
static test_subject *check_driver(lua_State *L, const char *method)
{
    if (!lua_istable(L, 1))
        raise_error(L, "%s needs a colon: t:%s(...)", method, method);
    if (host_of(L)->ticking || game_of(L)->phase != PHASE_PLAY)
        raise_error(L, "t:%s cannot be called from inside a tick or a frame", method);
    lua_rawgetp(L, LUA_REGISTRYINDEX, &SUBJECT_KEY);
    test_subject *subject = lua_touserdata(L, -1);
    lua_pop(L, 1);
    return subject;
}

// A game is looked for beside the test's file, and then in the current folder.
static void find_game_to_load(lua_State *L, const char *path, game_files *files)
{
    char beside[SN_PATH_SIZE];
    sn_error error;
    lua_rawgetp(L, LUA_REGISTRYINDEX, &FOLDER_KEY);
    bool found = sn_path_join(beside, lua_tostring(L, -1), path, &error) && find_game(files, beside, &error);
    check_success(L, found || find_game(files, path, NULL), &error);
    lua_pop(L, 1);
}

static int test_load(lua_State *L)
{
    test_subject *self = check_driver(L, "load");
    game_files files;
    const char *path = check_string(L, 2, "the game");
    lua_settop(L, 3);
    if (lua_isnil(L, 3))
        lua_newtable(L);
    else
        check_table(L, 3, "the arguments");
    find_game_to_load(L, path, &files);
    instance_set_files(self->instance, &files);
    if (!modules_run_main(L, files.main_file))
        return lua_error(L);
    call_load_with(L);
    return 0;
}

static int test_step(lua_State *L)
{
    check_driver(L, "step");
    int count = lua_isnoneornil(L, 2) ? 1 : check_int_in(L, 2, "the number of ticks", 0, INT_MAX);
    for (int i = 0; i < count; i++) {
        if (sn_interrupted())
            raise_error(L, "interrupted");
        if (!tick_run(L, NULL))
            return lua_error(L);
    }
    return 0;
}

static int test_draw(lua_State *L)
{
    test_subject *self = check_driver(L, "draw");
    float alpha = lua_isnoneornil(L, 2) ? 1 : check_float_in(L, 2, "alpha", 0, 1);
    return display_draw_game(&self->display, L, alpha) ? 0 : lua_error(L);
}

static int test_screenshot(lua_State *L)
{
    test_subject *self = check_driver(L, "screenshot");
    const char *path = check_string(L, 2, "the path");
    sn_error error;
    if (!display_draw_game(&self->display, L, 1))
        return lua_error(L);
    int64_t tick = (int64_t)instance_tick(self->instance);
    sn_playback playback = {.first_tick = tick,
                            .last_tick = tick,
                            .tick = tick,
                            .tick_rate = (float)instance_tick_rate(self->instance),
                            .speed = 1};
    if (!display_save_drawn(&self->display, &playback, 1, path, &error))
        raise_error(L, "cannot save a screenshot: %s", error.message);
    return 0;
}

static int test_exit_code(lua_State *L)
{
    if (host_is_quitting(host_of(L)))
        lua_pushinteger(L, host_of(L)->exit_code);
    else
        lua_pushnil(L);
    return 1;
}

static int test_skip(lua_State *L)
{
    const char *reason = check_string(L, 2, "the reason");
    lua_pushvalue(L, 2);
    lua_rawsetp(L, LUA_REGISTRYINDEX, &SKIP_KEY);
    raise_error(L, "skipped: %s", reason);
}

static int call_test(lua_State *L)
{
    static const luaL_Reg methods[] = {{"load", test_load},
                                       {"step", test_step},
                                       {"draw", test_draw},
                                       {"screenshot", test_screenshot},
                                       {"exit_code", test_exit_code},
                                       {"skip", test_skip},
                                       {0}};
    lua_pushstring(L, game_of(L)->folder);
    lua_rawsetp(L, LUA_REGISTRYINDEX, &FOLDER_KEY);
    lua_rawsetp(L, LUA_REGISTRYINDEX, &SUBJECT_KEY);
    tests_push_function(L, (int)lua_tointeger(L, 1));

    lua_getglobal(L, "require");
    lua_pushliteral(L, "sinew.testing.checks");
    lua_call(L, 1, 1);
    luaL_setfuncs(L, methods, 0);
    lua_call(L, 1, 0);
    return 0;
}

test_outcome tests_run(test_subject *subject, int number)
{
    lua_State *L = subject->instance->game.L;
    subject->instance->host.tests = TESTS_RUNNING;
    lua_pushcfunction(L, call_test);
    lua_pushinteger(L, number);
    lua_pushlightuserdata(L, subject);
    bool passed = script_call(L, 2, 0);
    if (lua_rawgetp(L, LUA_REGISTRYINDEX, &SKIP_KEY) != LUA_TNIL)
        return TEST_SKIPPED;
    lua_pop(L, 1);
    return passed ? TEST_PASSED : TEST_FAILED;
}
