// Runs Lua's incremental collector between ticks, a little at a time. Left to itself, it crowds a whole cycle
// into the tick that happens to start one.
//
// It is never stopped, only given credit up to a ceiling, so a script that outruns the budget, or allocates
// gigabytes in one call, is still collected as usual.
#include <string.h>

#include "core/system.h"
#include "host/lua/state.h"

enum {
    STEP_SIZE_LOG2 = 8, // some tens of microseconds of work
    SMALLEST_CYCLE_KIB = 512,
    CEILING_FACTOR = 3,
    CEILING_MARGIN_KIB = 32 * 1024,
};

// A step of negative size is credit: that many KiB may be allocated before Lua takes a step of its own.
static void renew_credit(lua_State *L)
{
    int64_t ceiling = (int64_t)script_state_of(L)->settled_kib * CEILING_FACTOR + CEILING_MARGIN_KIB;
    int64_t credit = ceiling - lua_gc(L, LUA_GCCOUNT);
    if (credit > 0)
        lua_gc(L, LUA_GCSTEP, (int)-credit);
}

// Lua says which mode its collector is in only by changing it. The upvalue is the stock function.
static int collect_garbage_noting_mode(lua_State *L)
{
    const char *option = lua_type(L, 1) == LUA_TSTRING ? lua_tostring(L, 1) : "";
    int result_count = lua_tocfunction(L, lua_upvalueindex(1))(L);
    if (strcmp(option, "generational") == 0 || strcmp(option, "incremental") == 0)
        script_state_of(L)->is_generational = option[0] == 'g';
    return result_count;
}

void collector_open(lua_State *L)
{
    lua_getglobal(L, "collectgarbage");
    lua_pushcclosure(L, collect_garbage_noting_mode, 1);
    lua_setglobal(L, "collectgarbage");
    lua_gc(L, LUA_GCINC, 0, 0, STEP_SIZE_LOG2);
    renew_credit(L);
}

void script_collect_garbage(lua_State *L, double seconds)
{
    script_state *state = script_state_of(L);
    int growth = lua_gc(L, LUA_GCCOUNT) - state->settled_kib;
    if (lua_gc(L, LUA_GCISRUNNING) != 1 || state->is_generational) // the script has taken charge
        return;
    if (growth < 0 && !state->collecting)
        state->settled_kib += growth;
    state->collecting |= growth > state->settled_kib / 4 + SMALLEST_CYCLE_KIB;
    if (!state->collecting)
        return;

    double deadline = sn_clock_seconds() + seconds;
    do
        state->collecting = !lua_gc(L, LUA_GCSTEP, 0);
    while (state->collecting && sn_clock_seconds() < deadline);
    if (!state->collecting)
        state->settled_kib = lua_gc(L, LUA_GCCOUNT);
    renew_credit(L);
}
