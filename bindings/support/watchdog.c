// A timer on the thread's processor time sets a hook, which fires at the script's next instruction or as the
// C function that is running returns. That tells where the period was spent, and lets the hook raise an
// error.
#include "support/watchdog.h"

#include <lauxlib.h>
#include <signal.h>
#include <sinew/core/error.h>
#include <string.h>

#include "platform/cpu_timer.h"

// The linker sends every lua_resume and lua_resetthread to the wrappers, including those of the coroutine
// library. NOLINTBEGIN(bugprone-reserved-identifier)
int __real_lua_resume(lua_State *L, lua_State *from, int argument_count, int *result_count);
int __wrap_lua_resume(lua_State *L, lua_State *from, int argument_count, int *result_count);
int __real_lua_resetthread(lua_State *L);
int __wrap_lua_resetthread(lua_State *L);
// NOLINTEND(bugprone-reserved-identifier)

static const double PERIOD = 0.02, DEFAULT_LIMIT = 5; // seconds
static const char LIMIT_KEY = 0;
enum { MAX_RESETS = 50 };

// However long one engine call takes, it is seen once. A loop that does little but call the engine is seen
// every period, and this share of each counts, so that it too is stopped in the end.
static const double ENGINE_SHARE = 0.1;

// Static, because a signal handler has no other way to find it. None of it belongs in a snapshot.
static struct {
    lua_State *volatile running; // the coroutine in control, or NULL between allowances
    volatile sig_atomic_t interrupted;
    volatile sig_atomic_t expired;
    int depth;
    int resets; // under way, one inside another
    int users;
    double spent;
} watch;

static void sample(lua_State *L, lua_Debug *event);

static void request_sample(void)
{
    lua_State *L = watch.running;
    // A debugger's hook comes first. Ours is not set twice either: on a deep stack that can take a whole
    // period.
    if (L && lua_gethookmask(L) == 0)
        lua_sethook(L, sample, LUA_MASKRET | LUA_MASKCOUNT, 1);
}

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
    double limit = limit_of(L);
    lua_sethook(L, NULL, 0, 0);
    if (!watch.running)
        return;
    if (!watch.expired) {
        watch.spent += is_engine_call(L, event) ? PERIOD * ENGINE_SHARE : PERIOD;
        watch.expired = limit > 0 && watch.spent > limit;
    }
    if (!watch.expired)
        return;
    // From now on every instruction fails, so that no pcall in the script can keep the loop going.
    lua_sethook(L, sample, LUA_MASKCOUNT, 1);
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

// Returns the coroutine that was in control, for take_back.
static lua_State *hand_over(lua_State *L)
{
    lua_State *previous = watch.running;
    if (previous)
        watch.running = L;
    return previous;
}

static void take_back(lua_State *previous)
{
    watch.running = previous;
    if (watch.expired)
        request_sample();
}

// NOLINTNEXTLINE(bugprone-reserved-identifier)
int __wrap_lua_resume(lua_State *L, lua_State *from, int argument_count, int *result_count)
{
    lua_State *resumer = hand_over(L);
    int status = __real_lua_resume(L, from, argument_count, result_count);
    take_back(resumer);
    return status;
}

// This runs the coroutine's __close metamethods. Lua does not count how deeply one reset leads to another, so
// a long chain of them would overflow the C stack.
// NOLINTNEXTLINE(bugprone-reserved-identifier)
int __wrap_lua_resetthread(lua_State *L)
{
    if (watch.resets >= MAX_RESETS && lua_checkstack(L, 1)) {
        lua_pushliteral(L, "too many coroutines are closing one another");
        return LUA_ERRRUN;
    }
    lua_State *closer = hand_over(L);
    watch.resets++;
    int status = __real_lua_resetthread(L);
    watch.resets--;
    take_back(closer);
    return status;
}

static void renew_allowance(void)
{
    watch.spent = 0;
    watch.expired = watch.interrupted;
}

int watchdog_begin(lua_State *L)
{
    if (watch.depth == 0) {
        watch.interrupted = false;
        watch.running = L;
    }
    renew_allowance();
    return watch.depth++;
}

void watchdog_end(lua_State *L, int depth)
{
    watch.depth = depth;
    if (depth == 0)
        watch.running = NULL;
    renew_allowance();
    if (lua_gethook(L) == sample)
        lua_sethook(L, NULL, 0, 0);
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
    request_sample();
}

void watchdog_start(void)
{
    if (watch.users++ == 0 && !sn_cpu_timer_start(PERIOD, request_sample))
        sn_warn("no timer is available, so an endless loop in a script will not be stopped");
}

void watchdog_stop(void)
{
    if (--watch.users == 0)
        sn_cpu_timer_stop();
}
