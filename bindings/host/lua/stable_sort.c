// table.sort as a merge sort, so that equal items keep their order. The stock one picks pivots from the
// clock.
#include <lauxlib.h>
#include <limits.h>
#include <lualib.h>
#include <string.h>

#include "host/lua/state.h"

// Stack slots. The sort orders indices into a copy, so an error in the comparison leaves the list as it was.
enum { LIST = 1, COMPARISON = 2, COPY = 3 };

static bool is_less(lua_State *L, int a, int b)
{
    bool has_function = !lua_isnil(L, COMPARISON);
    if (has_function)
        lua_pushvalue(L, COMPARISON);
    lua_rawgeti(L, COPY, a);
    lua_rawgeti(L, COPY, b);
    if (has_function)
        lua_call(L, 2, 1);
    bool less = has_function ? lua_toboolean(L, -1) : lua_compare(L, -2, -1, LUA_OPLT);
    lua_pop(L, has_function ? 1 : 2);
    return less;
}

static void merge_sort(lua_State *L, int *order, int count, int *spare)
{
    if (count < 2)
        return;
    int half = count / 2;
    merge_sort(L, order, half, spare);
    merge_sort(L, order + half, count - half, spare);
    if (count > 2 && !is_less(L, order[half], order[half - 1]))
        return; // a list that is sorted every tick is mostly in order already
    memcpy(spare, order, (size_t)half * sizeof *order);
    for (int left = 0, right = half, out = 0; left < half; out++)
        order[out] = right < count && is_less(L, order[right], spare[left]) ? order[right++] : spare[left++];
}

static int stable_sort(lua_State *L)
{
    if (lua_type(L, LIST) != LUA_TUSERDATA) // one may act as a list through its metamethods
        luaL_checktype(L, LIST, LUA_TTABLE);
    if (!lua_isnoneornil(L, COMPARISON))
        luaL_checktype(L, COMPARISON, LUA_TFUNCTION);
    lua_Integer length = luaL_len(L, LIST);
    if (length < 2)
        return 0;
    luaL_argcheck(L, length < INT_MAX, LIST, "array too big");
    int count = (int)length;

    lua_settop(L, COMPARISON);
    lua_createtable(L, count, 0);
    int *order = lua_newuserdatauv(L, ((size_t)count + (size_t)count / 2) * sizeof(int), 0);
    for (int i = 1; i <= count; i++) {
        order[i - 1] = i;
        lua_geti(L, LIST, i);
        lua_rawseti(L, COPY, i);
    }
    merge_sort(L, order, count, order + count);
    for (int i = 1; i <= count; i++) {
        lua_rawgeti(L, COPY, order[i - 1]);
        lua_seti(L, LIST, i);
    }
    return 0;
}

void stable_sort_open(lua_State *L)
{
    lua_getglobal(L, LUA_TABLIBNAME);
    lua_pushcfunction(L, stable_sort);
    lua_setfield(L, -2, "sort");
    lua_pop(L, 1);
}
