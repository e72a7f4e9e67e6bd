#include "game/task.h"

#include "core/assert.h"
#include "game/open.h"
#include "support/call.h"
#include "support/check.h"
#include "support/game.h"
#include "support/object.h"
#include "support/owner.h"

typedef struct task {
    uint64_t due;      // it resumes once this many unpaused ticks have finished
    lua_State *thread; // kept alive by its user value; NULL once it has ended
    bool running;      // its thread is being resumed
    bool listed;
    int argument_count;
} task;

enum {
    TASK_THREAD = OBJECT_FIRST_SLOT,
    TASK_CALL,          // a list of its function and arguments
    TASK_OWNER,         // the owner that it was made under
    TASK_CURRENT_OWNER, // differs while it waits inside scope:run
    TASK_SLOT_END,
};

// The list of tasks, oldest first; and a table from coroutine to task.
static const char TASKS_KEY = 0, THREADS_KEY = 1;

#define MAX_WAIT 1e15 // ticks

static const object_kind TASK_KIND;

static task *task_at(lua_State *L, int index)
{
    return (task *)((object *)lua_touserdata(L, index))->payload;
}

static uint64_t steps_of(lua_State *L)
{
    return sn_simulation_steps(game_of(L)->simulation);
}

static task *task_of_thread(lua_State *L)
{
    push_registry_table(L, &THREADS_KEY, "k");
    lua_pushthread(L);
    task *self = lua_rawget(L, -2) == LUA_TUSERDATA ? task_at(L, -1) : NULL;
    lua_pop(L, 2);
    return self;
}

bool is_task_thread(lua_State *L)
{
    return task_of_thread(L) != NULL;
}

// Closes its to-be-closed variables. Their errors have no caller left to go to.
static void close_thread(lua_State *L, lua_State *thread)
{
    owner_push_current(L);
    if (lua_status(thread) == LUA_YIELD && lua_resetthread(thread) != LUA_OK && !game_of(L)->silent)
        sn_warn("while a task was being cancelled: %s",
                lua_type(thread, -1) == LUA_TSTRING ? lua_tostring(thread, -1) : "an error with no message");
    owner_set_current(L);
}

// A task that cancels itself runs on to its next wait, so that it can end a level and start another.
static void end_thread(lua_State *L, int index)
{
    task *self = task_at(L, index);
    lua_State *suspended = self->running ? NULL : self->thread;
    self->thread = NULL;
    self->running = false;
    lua_getiuservalue(L, index, TASK_THREAD);
    lua_pushnil(L);
    lua_setiuservalue(L, index, TASK_THREAD);
    if (suspended)
        close_thread(L, suspended);
    lua_pop(L, 1);
}

// An error leaves a coroutine's stack as it was, with its to-be-closed variables still open.
static int raise_error_of(lua_State *L, lua_State *thread)
{
    lua_xmove(thread, L, 1);
    lua_pushvalue(L, -1); // a copy goes back, for each __close
    lua_xmove(L, thread, 1);
    add_traceback(L, thread);
    owner_push_current(L);
    if (lua_status(thread) != LUA_OK) // else it never began, as when the script has resumed it itself
        lua_resetthread(thread);
    owner_set_current(L);
    return lua_error(L);
}

static void resume(lua_State *L, int index, int argument_count)
{
    task *self = task_at(L, index);
    lua_State *thread = self->thread;
    SN_ASSERT(thread && !self->running);
    int top = lua_gettop(L), result_count = 0;
    lua_getiuservalue(L, index, TASK_THREAD);
    owner_push_current(L);
    lua_getiuservalue(L, index, TASK_CURRENT_OWNER);
    owner_set_current(L);

    self->due = steps_of(L) + 1; // for a bare coroutine.yield
    self->running = true;
    int status = lua_resume(thread, L, argument_count, &result_count);
    bool is_current = self->thread == thread;
    if (is_current) {
        self->running = false;
        owner_push_current(L);
        lua_setiuservalue(L, index, TASK_CURRENT_OWNER);
    }
    owner_set_current(L);

    if (status == LUA_YIELD)
        lua_pop(thread, result_count);
    if (status == LUA_YIELD && !is_current)
        close_thread(L, thread);
    if (status != LUA_YIELD && is_current)
        object_destroy(L, index);
    if (status != LUA_YIELD && status != LUA_OK)
        raise_error_of(L, thread);
    lua_settop(L, top);
}

static void start(lua_State *L, int index)
{
    task *self = task_at(L, index);
    int top = lua_gettop(L);
    push_registry_table(L, &TASKS_KEY, NULL);
    if (!self->listed) {
        lua_pushvalue(L, index);
        lua_rawseti(L, -2, (lua_Integer)lua_rawlen(L, -2) + 1);
        self->listed = true;
    }
    push_registry_table(L, &THREADS_KEY, "k");
    lua_State *thread = lua_newthread(L);
    if (!lua_checkstack(thread, self->argument_count + LUA_MINSTACK))
        raise_error(L, "a task cannot take %d arguments", self->argument_count);
    lua_pushvalue(L, -1);
    lua_pushvalue(L, index);
    lua_rawset(L, -4);
    lua_setiuservalue(L, index, TASK_THREAD);
    self->thread = thread;

    lua_getiuservalue(L, index, TASK_OWNER);
    lua_setiuservalue(L, index, TASK_CURRENT_OWNER);
    lua_getiuservalue(L, index, TASK_CALL);
    for (int i = 1; i <= self->argument_count + 1; i++) {
        lua_rawgeti(L, -1, i);
        lua_xmove(L, thread, 1);
    }
    lua_settop(L, top);
    resume(L, index, self->argument_count);
}

static int sinew_task(lua_State *L)
{
    check_may_change(L);
    check_function(L, 1, "a task");
    int count = lua_gettop(L), index = count + 1;
    object_push_new(L, &TASK_KIND);
    task_at(L, index)->argument_count = count - 1;
    lua_createtable(L, count, 0);
    for (int i = 1; i <= count; i++) {
        lua_pushvalue(L, i);
        lua_rawseti(L, -2, i);
    }
    lua_setiuservalue(L, index, TASK_CALL);
    owner_push_current(L);
    lua_setiuservalue(L, index, TASK_OWNER);
    object_activate(L, index, SN_HANDLE_NULL);
    start(L, index);
    return 1;
}

static object *check_task_in_any_state(lua_State *L)
{
    object *self = to_object(L, 1, &TASK_KIND);
    check_may_change(L);
    return self ? self : check_object(L, 1, &TASK_KIND, "self");
}

static int task_cancel(lua_State *L)
{
    check_task_in_any_state(L);
    object_destroy(L, 1);
    return 0;
}

static int adopt_first_argument(lua_State *L)
{
    owner_adopt(L, 1);
    return 0;
}

static int task_restart(lua_State *L)
{
    object *self = check_task_in_any_state(L);
    lua_settop(L, 1);
    end_thread(L, 1);
    lua_getiuservalue(L, 1, TASK_OWNER);
    if (owner_has_ended(L, 2))
        raise_error(L, "the task cannot restart, because its scope has been destroyed");
    if (self->destroyed) {
        lua_pushcfunction(L, adopt_first_argument);
        lua_pushvalue(L, 1);
        owner_call(L, 2, 1, 0);
        self->destroyed = false;
    }
    start(L, 1);
    return 0;
}

static int wait_for(lua_State *L, const char *function, double ticks)
{
    task *self = task_of_thread(L);
    if (!self)
        raise_error(L, "%s can only be called in a task: start one with sinew.task", function);
    if (!lua_isyieldable(L))
        raise_error(L, "%s cannot be called inside a function that the engine or `require` is waiting for",
                    function);
    if (self->thread == L)
        self->due = steps_of(L) + (uint64_t)fmin(ticks, MAX_WAIT);
    return lua_yield(L, 0);
}

static int sinew_wait(lua_State *L)
{
    const double rounding = 1e-6; // 0.1 s is six ticks, though 0.1 * 60 is a little more than 6
    double seconds = check_number(L, 1, "seconds");
    if (seconds < 0)
        raise_error(L, "seconds must not be negative, but is %g", seconds);
    return wait_for(L, "sinew.wait",
                    fmax(0, ceil(seconds / sn_simulation_dt(game_of(L)->simulation) - rounding)));
}

static int sinew_wait_ticks(lua_State *L)
{
    return wait_for(L, "sinew.wait_ticks", check_int_in(L, 1, "ticks", 0, INT32_MAX));
}

static void unlist_ended_tasks(lua_State *L, int list)
{
    lua_Integer length = (lua_Integer)lua_rawlen(L, list), kept = 0;
    for (lua_Integer i = 1; i <= length; i++) {
        lua_rawgeti(L, list, i);
        task *self = task_at(L, -1);
        self->listed = self->thread != NULL;
        if (self->listed && ++kept < i)
            lua_rawseti(L, list, kept);
        else
            lua_pop(L, 1);
    }
    for (; length > kept; length--) {
        lua_pushnil(L);
        lua_rawseti(L, list, length);
    }
}

int tasks_run(lua_State *L)
{
    push_registry_table(L, &TASKS_KEY, NULL);
    int list = lua_gettop(L);
    uint64_t now = steps_of(L);
    lua_Integer length = (lua_Integer)lua_rawlen(L, list);
    bool any_ended = false;
    for (lua_Integer i = 1; i <= length && lua_rawgeti(L, list, i) != LUA_TNIL; i++, lua_pop(L, 1)) {
        const task *self = task_at(L, -1);
        if (self->thread && !self->running && self->due <= now)
            resume(L, list + 1, 0);
        any_ended |= !self->thread;
    }
    if (any_ended)
        unlist_ended_tasks(L, list);
    return 0;
}

void tasks_push_coroutines(lua_State *L)
{
    lua_newtable(L);
    push_registry_table(L, &TASKS_KEY, NULL);
    int list = lua_gettop(L), count = 0;
    for (lua_Integer i = 1; lua_rawgeti(L, list, i) != LUA_TNIL; i++, lua_settop(L, list))
        if (lua_getiuservalue(L, -1, TASK_THREAD) == LUA_TTHREAD)
            lua_rawseti(L, list - 1, ++count);
    lua_settop(L, list - 1);
}

static const object_kind TASK_KIND = {
    .name = "task",
    .payload_size = sizeof(task),
    .slot_count = TASK_SLOT_END - OBJECT_FIRST_SLOT,
    .methods = (const luaL_Reg[]){{"cancel", task_cancel}, {"restart", task_restart}, {0}},
    .destroy = end_thread,
};

void open_tasks(lua_State *L)
{
    static const luaL_Reg FUNCTIONS[] = {
        {"task", sinew_task}, {"wait", sinew_wait}, {"wait_ticks", sinew_wait_ticks}, {0}};
    object_kind_register(L, &TASK_KIND);
    module_add(L, NULL, FUNCTIONS, NULL);
}
