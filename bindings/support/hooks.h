// Lua gives a coroutine one hook. This shares it among the watchdog, the observers (the debugger and the
// profiler) and the game's own debug.sethook. Nothing else may call lua_sethook.
//
// Only the watchdog sees the reloader and the console's own code run.
#pragma once

#include <lua.h>
#include <stdbool.h>

// One coroutine's time in control: a call from the engine, a resume or a close. It lives on the C stack.
typedef struct hook_scope {
    lua_State *thread;
    const struct hook_scope *outer; // or NULL
    bool hidden;                    // from all but the watchdog, as is every scope inside it
} hook_scope;

// No Lua error may jump from between these two.
void hooks_enter(hook_scope *scope, lua_State *L, bool hidden);
void hooks_leave(const hook_scope *scope);

// NULL while no script runs.
const hook_scope *hooks_innermost(void);

// Any of the functions may be NULL.
typedef struct hook_observer hook_observer;
struct hook_observer {
    int mask; // LUA_MASKLINE, LUA_MASKCALL and LUA_MASKRET; call hooks_refresh after a change
    // The event's "S" fields are filled in.
    void (*on_event)(hook_observer *self, lua_State *L, lua_Debug *event);
    void (*on_enter)(hook_observer *self, const hook_scope *scope);
    void (*on_leave)(hook_observer *self, const hook_scope *scope);
    // An error that no script will catch. Its message is on top of `L`, and `thread` has yet to unwind.
    void (*on_error)(hook_observer *self, lua_State *L, lua_State *thread);
    hook_observer *next;
};

void hooks_add_observer(hook_observer *observer);
void hooks_remove_observer(hook_observer *observer);
bool hooks_are_observed(void); // the script that is running is
void hooks_refresh(void);
void hooks_report_error(lua_State *L, lua_State *thread);

// The sampler is called once after each request, within a few instructions or as the C function that is
// running returns. It may raise an error. Requesting is safe in a signal handler.
void hooks_set_sampler(lua_Hook sampler);
void hooks_request_sample(void);

// While on, the sampler is called at every instruction, and nobody else at all.
void hooks_sample_always(bool on);

// The recorder, unless it is NULL, is called at every call, in hidden scopes too.
void hooks_set_call_recorder(lua_Hook recorder);

// Replaces debug.sethook and debug.gethook.
void hooks_open(lua_State *L);
