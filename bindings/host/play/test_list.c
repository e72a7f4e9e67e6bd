#include "host/play/test_list.h"

#include "core/assert.h"
#include "host/play/host.h"
#include "host/play/open.h"
#include "support/check.h"
#include "support/members.h"

// A list of each test's name and then its function.
static const char TESTS_KEY = 0;

int tests_count(lua_State *L)
{
    push_registry_table(L, &TESTS_KEY, NULL);
    int count = (int)lua_rawlen(L, -1) / 2;
    lua_pop(L, 1);
    return count;
}

static void push_entry(lua_State *L, int position)
{
    SN_ASSERT(position >= 1 && position <= 2 * tests_count(L));
    push_registry_table(L, &TESTS_KEY, NULL);
    lua_rawgeti(L, -1, position);
    lua_remove(L, -2);
}

const char *tests_push_name(lua_State *L, int number)
{
    push_entry(L, 2 * number - 1);
    return lua_tostring(L, -1);
}

void tests_push_function(lua_State *L, int number)
{
    push_entry(L, 2 * number);
}

static int declare_test(lua_State *L)
{
    check_string(L, 1, "the test's name");
    check_function(L, 2, "the test");
    if (host_of(L)->tests == TESTS_OFF)
        raise_error(L, "sinew.test is for a file named *_test.lua, which `sinew test` runs");
    if (host_of(L)->tests == TESTS_RUNNING)
        raise_error(L, "sinew.test cannot be called inside a test");
    int count = tests_count(L);
    push_registry_table(L, &TESTS_KEY, NULL);
    for (int i = 1; i <= 2; i++) {
        lua_pushvalue(L, i);
        lua_rawseti(L, -2, 2 * count + i);
    }
    return 0;
}

void open_tests(lua_State *L)
{
    static const luaL_Reg functions[] = {{"test", declare_test}, {0}};
    module_add(L, NULL, functions, NULL);
}
