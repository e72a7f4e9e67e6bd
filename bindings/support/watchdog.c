// A timer on the thread's processor time asks the hook for a sample. That tells where the period was spent,
// and is a place from which an error can be raised.
#include "support/watchdog.h"

#include <lauxlib.h>
#include <signal.h>
#include <sinew/core/error.h>
#include <string.h>

#include "platform/cpu_timer.h"
#include "support/hooks.h"

static const double PERIOD = 0.02, DEFAULT_LIMIT = 5; // seconds
static const char LIMIT_KEY = 0;

// However long one engine call takes, it is seen once. A loop that does little but call the engine is seen
// every period, and this share of each counts, so that it too is stopped in the end.
static const double ENGINE_SHARE = 0.1;
// A debugger or a profiler slows a script down, so under one it gets ten times as long.
static const double OBSERVED_SHARE = 0.1;

// Static, because a signal handler has no other way to find it. None of it belongs in a snapshot.
static struct {
    volatile sig_atomic_t interrupted;
    volatile sig_atomic_t expired;
    int depth;
    int users;
    double spent;
} watch;

static bool table_holds(lua_State *L, int table, int value)
{
    for (lua_pushnil(L); lua_next(L, table); lua_pop(L, 1))
        if (lua_rawequal(L, -1, value))
            return true;
    return false;
}

// Operators, properties, iterators and Lua's own library are part of the script.
static bool is_engine_call(lua_State *L, lua_Debug *event)
{
    static const char *const LIBRARIES[] = {"_G", "string", "table", "math", "coroutine", "io", "os", "utf8"};
    if (event->event != LUA_HOOKRET)
        return false;
    int top = lua_gettop(L);
    lua_getinfo(L, "nf", event);
    bool is_engine = lua_iscfunction(L, top + 1) && strcmp(event->namewhat, "metamethod") != 0 &&
                     strcmp(event->namewhat, "for iterator") != 0;
    lua_getfield(L, LUA_REGISTRYINDEX, LUA_LOADED_TABLE);
    for (size_t i = 0; is_engine && i < sizeof LIBRARIES / sizeof *LIBRARIES; i++) {
        is_engine = lua_getfield(L, top + 2, LIBRARIES[i]) != LUA_TTABLE || !table_holds(L, top + 3, top + 1);
        lua_settop(L, top + 2);
    }
    lua_settop(L, top);
    return is_engine;
}

static double limit_of(lua_State *L)
{
    double limit =
        lua_rawgetp(L, LUA_REGISTRYINDEX, &LIMIT_KEY) == LUA_TNIL ? DEFAULT_LIMIT : lua_tonumber(L, -1);
    lua_pop(L, 1);
    return limit;
}

static void sample(lua_State *L, lua_Debug *event)
{
    if (watch.depth == 0)
        return;
    double limit = limit_of(L);
    if (!watch.expired) {
        double share = hooks_are_observed() ? OBSERVED_SHARE : is_engine_call(L, event) ? ENGINE_SHARE : 1;
        watch.spent += PERIOD * share;
        watch.expired = limit > 0 && watch.spent > limit;
    }
    if (!watch.expired)
        return;
    // From now on every instruction fails, so that no pcall in the script can keep the loop going.
    hooks_sample_always(true);
    if (event->event != LUA_HOOKCOUNT)
        return;
    luaL_where(L, 0);
    char message[128];
    snprintf(
        message, sizeof message,
        "stopped after %g seconds: is this an endless loop? If not, raise script_timeout in sinew.config",
        limit);
    lua_pushstring(L, watch.interrupted ? "interrupted" : message);
    lua_concat(L, 2);
    lua_error(L);
}

static void renew_allowance(void)
{
    watch.spent = 0;
    watch.expired = watch.interrupted;
    hooks_sample_always(watch.expired);
}

void watchdog_begin(void)
{
    if (watch.depth++ == 0)
        watch.interrupted = false;
    renew_allowance();
}

void watchdog_end(void)
{
    watch.depth--;
    renew_allowance();
}

void watchdog_set_limit(lua_State *L, double seconds)
{
    lua_pushnumber(L, seconds);
    lua_rawsetp(L, LUA_REGISTRYINDEX, &LIMIT_KEY);
}

void watchdog_interrupt(void)
{
    watch.interrupted = true;
    watch.expired = true;
    hooks_request_sample();
}

void watchdog_start(void)
{
    hooks_set_sampler(sample);
    if (watch.users++ == 0 && !sn_cpu_timer_start(PERIOD, hooks_request_sample))
        sn_warn("no timer is available, so an endless loop in a script will not be stopped");
}

void watchdog_stop(void)
{
    if (--watch.users == 0)
        sn_cpu_timer_stop();
}
