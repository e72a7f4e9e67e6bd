#include "host/command/test_api.h"

#include "host/lua/modules.h"
#include "host/play/display.h"
#include "platform/terminal.h"
#include "support/check.h"
#include "support/members.h"

#include <limits.h>

// A list of each test's name and then its function; why the running test is skipped; and its file's folder.
static const char TESTS_KEY = 0, SKIP_KEY = 0, FOLDER_KEY = 0;

int tests_count(lua_State *L)
{
    push_registry_table(L, &TESTS_KEY, NULL);
    int count = (int)lua_rawlen(L, -1) / 2;
    lua_pop(L, 1);
    return count;
}

const char *tests_push_name(lua_State *L, int number)
{
    push_registry_table(L, &TESTS_KEY, NULL);
    lua_rawgeti(L, -1, 2 * number - 1);
    lua_remove(L, -2);
    return lua_tostring(L, -1);
}

static bool is_test_running(lua_State *L)
{
    bool running = lua_rawgetp(L, LUA_REGISTRYINDEX, &FOLDER_KEY) != LUA_TNIL;
    lua_pop(L, 1);
    return running;
}

static int declare_test(lua_State *L)
{
    check_string(L, 1, "the test's name");
    check_function(L, 2, "the test");
    if (host_of(L)->mode != HOST_TEST)
        raise_error(L, "sinew.test is for a file named *_test.lua, which `sinew test` runs");
    if (is_test_running(L))
        raise_error(L, "sinew.test cannot be called inside a test");
    int count = tests_count(L);
    push_registry_table(L, &TESTS_KEY, NULL);
    for (int i = 1; i <= 2; i++) {
        lua_pushvalue(L, i);
        lua_rawseti(L, -2, 2 * count + i);
    }
    return 0;
}

// For a method that drives the game, which the game itself may not call.
static host *check_driver(lua_State *L, const char *method)
{
    host *self = host_of(L);
    if (!lua_istable(L, 1))
        raise_error(L, "%s needs a colon: t:%s(...)", method, method);
    if (self->ticking || self->game.phase != PHASE_PLAY)
        raise_error(L, "t:%s cannot be called from inside a tick or a frame", method);
    return self;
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
    host *self = check_driver(L, "load");
    game_files files;
    const char *path = check_string(L, 2, "the game");
    lua_settop(L, 3);
    if (lua_isnil(L, 3))
        lua_newtable(L);
    else
        check_table(L, 3, "the arguments");
    find_game_to_load(L, path, &files);
    host_set_files(self, &files);
    if (!modules_run_main(L, files.main_file))
        return lua_error(L);
    call_load_with(L);
    return 0;
}

static int test_step(lua_State *L)
{
    host *self = check_driver(L, "step");
    int count = lua_isnoneornil(L, 2) ? 1 : check_int_in(L, 2, "the number of ticks", 0, INT_MAX);
    for (int i = 0; i < count; i++) {
        if (sn_interrupted())
            raise_error(L, "interrupted");
        if (!host_run_tick(self, L))
            return lua_error(L);
    }
    return 0;
}

static int test_draw(lua_State *L)
{
    host *self = check_driver(L, "draw");
    float alpha = lua_isnoneornil(L, 2) ? 1 : check_float_in(L, 2, "alpha", 0, 1);
    return display_draw_game(self, L, alpha) ? 0 : lua_error(L);
}

static int test_screenshot(lua_State *L)
{
    host *self = check_driver(L, "screenshot");
    const char *path = check_string(L, 2, "the path");
    sn_error error;
    if (!display_draw_game(self, L, 1))
        return lua_error(L);
    if (!display_save_drawn(self, 1, path, &error))
        raise_error(L, "cannot save a screenshot: %s", error.message);
    return 0;
}

static int test_exit_code(lua_State *L)
{
    if (host_of(L)->quitting)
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
    push_registry_table(L, &TESTS_KEY, NULL);
    lua_rawgeti(L, -1, 2 * lua_tointeger(L, 1));

    lua_getglobal(L, "require");
    lua_pushliteral(L, "sinew.testing.checks");
    lua_call(L, 1, 1);
    luaL_setfuncs(L, methods, 0);
    lua_call(L, 1, 0);
    return 0;
}

test_outcome tests_run(lua_State *L, int number)
{
    lua_pushcfunction(L, call_test);
    lua_pushinteger(L, number);
    bool passed = script_call(L, 1, 0);
    if (lua_rawgetp(L, LUA_REGISTRYINDEX, &SKIP_KEY) != LUA_TNIL)
        return TEST_SKIPPED;
    lua_pop(L, 1);
    return passed ? TEST_PASSED : TEST_FAILED;
}

void open_tests(lua_State *L)
{
    static const luaL_Reg functions[] = {{"test", declare_test}, {0}};
    module_add(L, NULL, functions, NULL);
}
