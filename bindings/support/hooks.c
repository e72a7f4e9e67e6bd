#include "support/hooks.h"

#include <lauxlib.h>
#include <lualib.h>
#include <signal.h>
#include <string.h>

#include "core/assert.h"
#include "support/game.h"

#define RELOADER_SOURCE "@sinew/reload/"
#define CONSOLE_SOURCE "@sinew/console/"

// Setting a hook starts its count again, so a sample cannot borrow the count from a game that uses it. The
// game's count is run off in strides of at most this many instructions, and a sample waits for the next.
enum { LONGEST_STRIDE = 1000 };

// What a game gave debug.sethook for one coroutine. The function is its user value.
typedef struct game_hook {
    int mask, count;
    int remaining; // of the count
} game_hook;

static const char GAME_HOOKS_KEY = 0;

// Static, because a signal handler has no other way to find it. None of it belongs in a snapshot.
static struct {
    const hook_scope *volatile innermost;
    volatile sig_atomic_t sample_due;
    volatile sig_atomic_t changing; // lua_sethook is under way, and must not be entered again
    bool sampling_always;
    bool any_game_hook; // ever
    lua_Hook sampler, call_recorder;
    hook_observer *observers;
} hooks;

static void dispatch(lua_State *L, lua_Debug *event);

// Pushes one value on `L`, whether or not `thread` has a hook.
static game_hook *push_game_hook(lua_State *L, lua_State *thread)
{
    if (lua_rawgetp(L, LUA_REGISTRYINDEX, &GAME_HOOKS_KEY) == LUA_TNIL || !lua_checkstack(thread, 1))
        return NULL;
    lua_pushthread(thread);
    lua_xmove(thread, L, 1);
    lua_rawget(L, -2);
    lua_remove(L, -2);
    return lua_touserdata(L, -1);
}

static game_hook *game_hook_of(lua_State *L)
{
    if (!hooks.any_game_hook || !lua_checkstack(L, 2))
        return NULL;
    game_hook *own = push_game_hook(L, L);
    lua_pop(L, 1);
    return own;
}

static int stride_of(const game_hook *own)
{
    return own->remaining < LONGEST_STRIDE ? own->remaining : LONGEST_STRIDE;
}

// A coroutine's hook is in the heap, where a snapshot may have brought back any old one, so it is set again
// whenever the coroutine takes control.
void hooks_refresh(void)
{
    const hook_scope *scope = hooks.innermost;
    if (!scope)
        return;
    lua_State *L = scope->thread;
    int mask = hooks.call_recorder ? LUA_MASKCALL : 0, count = 0;
    hooks.changing = true;
    if (!scope->hidden && !hooks.sampling_always) {
        for (const hook_observer *observer = hooks.observers; observer; observer = observer->next)
            mask |= observer->mask;
        const game_hook *own = game_hook_of(L);
        mask |= own ? own->mask : 0;
        count = own ? stride_of(own) : 0;
    }
    if (count == 0 && (hooks.sample_due || hooks.sampling_always)) {
        mask |= LUA_MASKCOUNT | LUA_MASKRET;
        count = 1;
    }
    if (mask != lua_gethookmask(L) || (mask != 0 && count != lua_gethookcount(L)))
        lua_sethook(L, dispatch, mask, count);
    hooks.changing = false;
}

void hooks_request_sample(void)
{
    const hook_scope *scope = hooks.innermost;
    if (!scope)
        return;
    hooks.sample_due = true;
    // It is not set twice: on a deep stack that can take as long as the time between two requests.
    int mask = lua_gethookmask(scope->thread);
    if (!hooks.changing && !(mask & LUA_MASKCOUNT))
        lua_sethook(scope->thread, dispatch, mask | LUA_MASKCOUNT | LUA_MASKRET, 1);
}

void hooks_set_sampler(lua_Hook sampler)
{
    hooks.sampler = sampler;
}

void hooks_set_call_recorder(lua_Hook recorder)
{
    hooks.call_recorder = recorder;
    hooks_refresh();
}

void hooks_sample_always(bool on)
{
    if (hooks.sampling_always == on)
        return;
    hooks.sampling_always = on;
    hooks_refresh();
}

// The reloader also runs outside a save, around each file's top level, and the console around each line.
// A C function counts as its caller.
static bool is_in_tool(lua_State *L, const lua_Debug *event)
{
    lua_Debug caller;
    const lua_Debug *frame = event;
    for (int level = 1; frame->what[0] == 'C' && lua_getstack(L, level, &caller); level++) {
        lua_getinfo(L, "S", &caller);
        frame = &caller;
    }
    return strncmp(frame->source, RELOADER_SOURCE, strlen(RELOADER_SOURCE)) == 0 ||
           strncmp(frame->source, CONSOLE_SOURCE, strlen(CONSOLE_SOURCE)) == 0;
}

// Returns whether the whole count has run out.
static bool finish_stride(game_hook *own)
{
    if (!own || own->count == 0)
        return false;
    own->remaining -= stride_of(own);
    if (own->remaining > 0)
        return false;
    own->remaining = own->count;
    return true;
}

static void call_game_hook(lua_State *L, const lua_Debug *event)
{
    static const char *const NAMES[] = {[LUA_HOOKCALL] = "call",
                                        [LUA_HOOKRET] = "return",
                                        [LUA_HOOKLINE] = "line",
                                        [LUA_HOOKCOUNT] = "count",
                                        [LUA_HOOKTAILCALL] = "tail call"};
    push_game_hook(L, L);
    lua_getiuservalue(L, -1, 1);
    lua_pushstring(L, NAMES[event->event]);
    if (event->event == LUA_HOOKLINE)
        lua_pushinteger(L, event->currentline);
    else
        lua_pushnil(L);
    lua_call(L, 2, 0);
    lua_pop(L, 1);
}

static void dispatch(lua_State *L, lua_Debug *event)
{
    const hook_scope *scope = hooks.innermost;
    if (!scope || scope->thread != L)
        return;
    int kind = 1 << (event->event == LUA_HOOKTAILCALL ? LUA_HOOKCALL : event->event);
    if (kind == LUA_MASKCALL && hooks.call_recorder)
        hooks.call_recorder(L, event);
    game_hook *own = scope->hidden || hooks.sampling_always ? NULL : game_hook_of(L);
    bool is_for_game = kind == LUA_MASKCOUNT ? finish_stride(own) : own && (own->mask & kind);
    bool is_sample = hooks.sample_due || hooks.sampling_always;
    if (is_sample || kind == LUA_MASKCOUNT) {
        hooks.sample_due = false;
        hooks_refresh();
    }
    if (is_sample)
        hooks.sampler(L, event);
    if (scope->hidden || hooks.sampling_always || !(is_for_game || hooks.observers))
        return;
    lua_getinfo(L, "S", event);
    if (is_in_tool(L, event))
        return;
    for (hook_observer *observer = hooks.observers; observer; observer = observer->next)
        if (observer->mask & kind)
            observer->on_event(observer, L, event);
    if (is_for_game)
        call_game_hook(L, event);
}

void hooks_enter(hook_scope *scope, lua_State *L, bool hidden)
{
    const hook_scope *outer = hooks.innermost;
    // Lua turns hooks off in a finalizer, but not in a coroutine that the finalizer resumes.
    hidden = hidden || (outer && outer->hidden) || (hooks.observers && is_in_finalizer(L));
    *scope = (hook_scope){.thread = L, .outer = outer, .hidden = hidden};
    hooks.innermost = scope;
    for (hook_observer *observer = hooks.observers; observer && !hidden; observer = observer->next)
        if (observer->on_enter)
            observer->on_enter(observer, scope);
    hooks_refresh();
}

void hooks_leave(const hook_scope *scope)
{
    SN_ASSERT(scope == hooks.innermost);
    for (hook_observer *observer = hooks.observers; observer && !scope->hidden; observer = observer->next)
        if (observer->on_leave)
            observer->on_leave(observer, scope);
    hooks.innermost = scope->outer;
    if (!scope->outer)
        hooks.sample_due = false;
    hooks_refresh();
}

const hook_scope *hooks_innermost(void)
{
    return hooks.innermost;
}

void hooks_add_observer(hook_observer *observer)
{
    observer->next = hooks.observers;
    hooks.observers = observer;
    hooks_refresh();
}

void hooks_remove_observer(hook_observer *observer)
{
    hook_observer **link = &hooks.observers;
    while (*link != observer)
        link = &(*link)->next;
    *link = observer->next;
    hooks_refresh();
}

bool hooks_are_observed(void)
{
    return hooks.observers && hooks.innermost && !hooks.innermost->hidden;
}

void hooks_report_error(lua_State *L, lua_State *thread)
{
    if (!hooks.innermost || hooks.innermost->hidden)
        return;
    for (hook_observer *observer = hooks.observers; observer; observer = observer->next)
        if (observer->on_error)
            observer->on_error(observer, L, thread);
}

// Both functions take a coroutine first, or else mean the running one.
static void insert_default_thread(lua_State *L)
{
    if (lua_isthread(L, 1))
        return;
    lua_pushthread(L);
    lua_insert(L, 1);
}

static int debug_sethook(lua_State *L)
{
    int function = lua_isthread(L, 1) ? 2 : 1;
    if (lua_isnoneornil(L, function)) {
        lua_pushnil(L);
    } else {
        const char *events = luaL_checkstring(L, function + 1);
        luaL_checktype(L, function, LUA_TFUNCTION);
        int count = (int)luaL_optinteger(L, function + 2, 0);
        count = count > 0 ? count : 0;
        int mask = (strchr(events, 'c') ? LUA_MASKCALL : 0) | (strchr(events, 'r') ? LUA_MASKRET : 0) |
                   (strchr(events, 'l') ? LUA_MASKLINE : 0) | (count > 0 ? LUA_MASKCOUNT : 0);
        *(game_hook *)lua_newuserdatauv(L, sizeof(game_hook), 1) = (game_hook){mask, count, count};
        lua_pushvalue(L, function);
        lua_setiuservalue(L, -2, 1);
    }
    insert_default_thread(L);
    push_registry_table(L, &GAME_HOOKS_KEY, "k");
    lua_pushvalue(L, 1);
    lua_pushvalue(L, -3);
    lua_rawset(L, -3);
    hooks.any_game_hook = true;
    lua_sethook(lua_tothread(L, 1), NULL, 0, 0); // so that the count starts from here
    hooks_refresh();
    return 0;
}

static int debug_gethook(lua_State *L)
{
    insert_default_thread(L);
    const game_hook *own = push_game_hook(L, lua_tothread(L, 1));
    if (!own || own->mask == 0) {
        luaL_pushfail(L);
        return 1;
    }
    lua_getiuservalue(L, -1, 1);
    lua_pushfstring(L, "%s%s%s", own->mask & LUA_MASKCALL ? "c" : "", own->mask & LUA_MASKRET ? "r" : "",
                    own->mask & LUA_MASKLINE ? "l" : "");
    lua_pushinteger(L, own->count);
    return 3;
}

void hooks_open(lua_State *L)
{
    lua_getglobal(L, LUA_DBLIBNAME);
    luaL_setfuncs(L, (const luaL_Reg[]){{"sethook", debug_sethook}, {"gethook", debug_gethook}, {0}}, 0);
    lua_pop(L, 1);
}
