#include "physics/collision_filter.h"

#include <lauxlib.h>

#include "support/check.h"
#include "support/game.h"

enum { MAX_CATEGORIES = 64, MAX_LISTED = 4096 };

// Registry tables. That of categories maps positions to names and back. Those of groups map Lua values to
// group numbers and back.
static const char CATEGORIES_KEY = 0, GROUP_NUMBERS_KEY = 1, GROUP_VALUES_KEY = 2, LAST_GROUP_KEY = 3;

// With the table of categories on top of the stack.
static int add_category(lua_State *L, const char *name)
{
    int place = (int)lua_rawlen(L, -1) + 1;
    if (place > MAX_CATEGORIES)
        raise_error(L, "\"%.100s\" would be one category too many: the limit is %d", name, MAX_CATEGORIES);
    lua_pushstring(L, name);
    lua_rawseti(L, -2, place);
    lua_pushinteger(L, place);
    lua_setfield(L, -2, name);
    return place;
}

static void push_categories(lua_State *L)
{
    push_registry_table(L, &CATEGORIES_KEY, NULL);
    if (lua_rawlen(L, -1) == 0)
        add_category(L, "default");
}

static uint64_t category_bit(lua_State *L, const char *name, bool may_add)
{
    push_categories(L);
    lua_getfield(L, -1, name);
    int place = (int)lua_tointeger(L, -1);
    lua_pop(L, 1);
    if (place == 0 && may_add)
        place = add_category(L, name);
    lua_pop(L, 1);
    return place > 0 ? (uint64_t)1 << (place - 1) : 0;
}

static void read_category(lua_State *L, int index, const option *row, void *value)
{
    *(uint64_t *)value = category_bit(L, check_string(L, index, row->name), true);
}

static void push_category(lua_State *L, const option *row, const void *value)
{
    (void)row;
    push_categories(L);
    lua_rawgeti(L, -1, __builtin_ffsll((long long)*(const uint64_t *)value));
    lua_remove(L, -2);
}

static uint64_t check_category_list(lua_State *L, int index, const char *what, bool may_add)
{
    uint64_t bits = 0;
    int count = lua_isnil(L, index) ? 0 : check_list(L, index, what, MAX_LISTED);
    for (int i = 1; i <= count; i++) {
        lua_rawgeti(L, index, i);
        bits |= category_bit(L, check_string(L, -1, "a category"), may_add);
        lua_pop(L, 1);
    }
    return bits;
}

static void read_ignores(lua_State *L, int index, const option *row, void *value)
{
    *(uint64_t *)value = check_category_list(L, index, row->name, true);
}

static void read_categories(lua_State *L, int index, const option *row, void *value)
{
    *(uint64_t *)value = check_category_list(L, index, row->name, false);
}

static void push_category_list(lua_State *L, const option *row, const void *value)
{
    lua_newtable(L);
    int count = 0;
    for (uint64_t rest = *(const uint64_t *)value; rest; rest &= rest - 1) {
        push_category(L, row, &rest);
        lua_rawseti(L, -2, ++count);
    }
}

static void read_group(lua_State *L, int index, const option *row, void *value)
{
    *(uint32_t *)value = 0;
    if (lua_isnil(L, index))
        return;
    if (lua_type(L, index) == LUA_TNUMBER)
        check_number(L, index, row->name);
    int top = lua_gettop(L);
    push_registry_table(L, &GROUP_NUMBERS_KEY, "k");
    lua_pushvalue(L, index);
    if (lua_rawget(L, top + 1) == LUA_TNIL) {
        lua_rawgetp(L, LUA_REGISTRYINDEX, &LAST_GROUP_KEY);
        lua_Integer number = lua_tointeger(L, -1) + 1;
        lua_pushinteger(L, number);
        lua_rawsetp(L, LUA_REGISTRYINDEX, &LAST_GROUP_KEY);
        push_registry_table(L, &GROUP_VALUES_KEY, "v");
        lua_pushvalue(L, index);
        lua_rawseti(L, -2, number);
        lua_pushvalue(L, index);
        lua_pushinteger(L, number);
        lua_rawset(L, top + 1);
        lua_pushinteger(L, number);
    }
    *(uint32_t *)value = (uint32_t)lua_tointeger(L, -1);
    lua_settop(L, top);
}

static void push_group(lua_State *L, const option *row, const void *value)
{
    (void)row;
    push_registry_table(L, &GROUP_VALUES_KEY, "v");
    lua_rawgeti(L, -1, *(const uint32_t *)value);
    lua_remove(L, -2);
}

void keep_group(lua_State *L, int index, int slot, uint32_t group)
{
    index = lua_absindex(L, index);
    push_group(L, NULL, &group);
    lua_setiuservalue(L, index, slot);
}

const option_type OPTION_CATEGORY = {read_category, push_category};
const option_type OPTION_IGNORES = {read_ignores, push_category_list, .takes_nil = true};
const option_type OPTION_CATEGORIES = {read_categories};
const option_type OPTION_GROUP = {read_group, push_group, .takes_nil = true};
