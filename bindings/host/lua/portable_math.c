// The parts of Lua's maths that would otherwise depend on the processor or the clock.
#include <lauxlib.h>
#include <lualib.h>
#include <math.h>
#include <sinew/core/trig.h>

#include "host/lua/state.h"
#include "support/check.h"

// The linker sends Lua's `^` here.
double __wrap_pow(double x, double y); // NOLINT(bugprone-reserved-identifier)
double __wrap_pow(double x, double y)  // NOLINT(bugprone-reserved-identifier)
{
    return sn_pow(x, y);
}

static int math_sin(lua_State *L)
{
    return return_number(L, sn_sin(luaL_checknumber(L, 1)));
}

static int math_cos(lua_State *L)
{
    return return_number(L, sn_cos(luaL_checknumber(L, 1)));
}

static int math_tan(lua_State *L)
{
    return return_number(L, sn_tan(luaL_checknumber(L, 1)));
}

static int math_asin(lua_State *L)
{
    return return_number(L, sn_asin(luaL_checknumber(L, 1)));
}

static int math_acos(lua_State *L)
{
    return return_number(L, sn_acos(luaL_checknumber(L, 1)));
}

static int math_atan(lua_State *L)
{
    double y = luaL_checknumber(L, 1);
    return return_number(L, sn_atan2(y, luaL_optnumber(L, 2, 1)));
}

static int math_exp(lua_State *L)
{
    return return_number(L, sn_exp(luaL_checknumber(L, 1)));
}

static int math_log(lua_State *L)
{
    double x = luaL_checknumber(L, 1);
    if (lua_isnoneornil(L, 2))
        return return_number(L, sn_log(x));
    double base = luaL_checknumber(L, 2);
    if (base == 2)
        return return_number(L, sn_log2(x));
    return return_number(L, base == 10 ? sn_log10(x) : sn_log(x) / sn_log(base));
}

// From 0 to `last` inclusive, each equally likely.
static uint64_t random_up_to(sn_random *random, uint64_t last)
{
    uint64_t mask = last == 0 ? 0 : UINT64_MAX >> __builtin_clzll(last);
    uint64_t value;
    do
        value = sn_random_bits(random) & mask;
    while (value > last);
    return value;
}

static int math_random(lua_State *L)
{
    sn_random *random = &script_state_of(L)->stream->random;
    int count = lua_gettop(L);
    if (count == 0)
        return return_number(L, (double)(sn_random_bits(random) >> 11) * 0x1p-53);
    if (count > 2)
        return luaL_error(L, "wrong number of arguments");
    lua_Integer low = count == 2 ? luaL_checkinteger(L, 1) : 1;
    lua_Integer high = luaL_checkinteger(L, count);
    if (count == 1 && high == 0) { // any integer
        low = LUA_MININTEGER;
        high = LUA_MAXINTEGER;
    }
    luaL_argcheck(L, low <= high, count, "interval is empty");
    uint64_t drawn = (uint64_t)low + random_up_to(random, (uint64_t)high - (uint64_t)low);
    lua_pushinteger(L, (lua_Integer)drawn);
    return 1;
}

static uint64_t check_seed(lua_State *L, int index)
{
    int is_integer;
    lua_Integer integer = lua_tointegerx(L, index, &is_integer);
    double number = luaL_checknumber(L, index);
    return is_integer ? (uint64_t)integer : SN_HASH_VALUE(0, number);
}

// With no argument the new seed comes from the stream itself, so that a recording still replays.
static int math_randomseed(lua_State *L)
{
    sn_random *random = &script_state_of(L)->stream->random;
    uint64_t first = lua_isnone(L, 1) ? sn_random_bits(random) : check_seed(L, 1);
    uint64_t second = lua_isnoneornil(L, 2) ? 0 : check_seed(L, 2);
    random->state = sn_hash_mix(first + sn_hash_mix(second));
    lua_pushinteger(L, (lua_Integer)first);
    lua_pushinteger(L, (lua_Integer)second);
    return 2;
}

void portable_math_open(lua_State *L)
{
    // The last four are not Lua 5.4, but some builds keep them for older scripts, straight from the C
    // library.
    static const luaL_Reg FUNCTIONS[] = {
        {"sin", math_sin},       {"cos", math_cos},
        {"tan", math_tan},       {"asin", math_asin},
        {"acos", math_acos},     {"atan", math_atan},
        {"exp", math_exp},       {"log", math_log},
        {"random", math_random}, {"randomseed", math_randomseed},
        {"sinh", NULL},          {"cosh", NULL},
        {"tanh", NULL},          {"log10", NULL},
    };
    lua_getglobal(L, LUA_MATHLIBNAME);
    for (size_t i = 0; i < sizeof FUNCTIONS / sizeof *FUNCTIONS; i++) {
        if (FUNCTIONS[i].func)
            lua_pushcfunction(L, FUNCTIONS[i].func);
        else
            lua_pushnil(L);
        lua_setfield(L, -2, FUNCTIONS[i].name);
    }
    if (lua_getfield(L, -1, "atan2") != LUA_TNIL) {
        lua_pushcfunction(L, math_atan);
        lua_setfield(L, -3, "atan2");
    }
    lua_pop(L, 2);
}
