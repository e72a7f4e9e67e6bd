#include "host/debug/evaluation.h"

#include <string.h>

#include "host/debug/variables.h"
#include "host/lua/state.h"
#include "host/reload/reload.h"
#include "support/hooks.h"

// Names

// Each of these pushes the variable of that name; or with `assigned` not 0, sets it to the value there. False
// if there is none.

static bool reach_local(lua_State *L, call_frame frame, const char *name, int assigned)
{
    lua_Debug record;
    check_frame(L, frame, &record);
    int found = 0;
    const char *local;
    for (int i = 1; (local = lua_getlocal(frame.thread, &record, i)); i++) {
        lua_pop(frame.thread, 1);
        found = strcmp(local, name) == 0 ? i : found;
    }
    if (found && assigned) {
        lua_pushvalue(L, assigned);
        lua_xmove(L, frame.thread, 1);
        lua_setlocal(frame.thread, &record, found);
    } else if (found) {
        lua_getlocal(frame.thread, &record, found);
        lua_xmove(frame.thread, L, 1);
    }
    return found != 0;
}

// Of the function on top of the stack.
static bool reach_upvalue(lua_State *L, const char *name, int assigned)
{
    const char *upvalue;
    for (int i = 1; lua_isfunction(L, -1) && (upvalue = lua_getupvalue(L, -1, i)); i++, lua_pop(L, 1)) {
        if (strcmp(upvalue, name) != 0)
            continue;
        if (assigned) {
            lua_copy(L, assigned, -1);
            lua_setupvalue(L, -2, i);
        }
        return true;
    }
    return false;
}

// Lua gives a function only the file-level locals that it uses, but whoever is debugging expects them all.
static bool reach_file_local(lua_State *L, call_frame frame, const char *source, const char *name,
                             int assigned)
{
    enum { MOST_LEVELS = 100 };
    reload_push_window(L, source + strlen("@"));
    if (!lua_isnil(L, -1))
        return reach_upvalue(L, name, assigned);
    lua_Debug caller; // the file's top level may still be running
    for (frame.level++; frame.level < MOST_LEVELS && lua_getstack(frame.thread, frame.level, &caller);
         frame.level++)
        if (lua_getinfo(frame.thread, "S", &caller) && caller.linedefined == 0 &&
            strcmp(caller.source, source) == 0)
            return reach_local(L, frame, name, assigned);
    return false;
}

// Outside any frame, code is taken to be in the main file.
static bool reach_variable(lua_State *L, call_frame frame, const char *main_file, const char *name,
                           int assigned)
{
    if (!frame.thread) {
        reload_push_window(L, main_file);
        return reach_upvalue(L, name, assigned);
    }
    if (reach_local(L, frame, name, assigned))
        return true;
    lua_Debug record;
    check_frame(L, frame, &record);
    lua_getinfo(frame.thread, "fS", &record);
    lua_xmove(frame.thread, L, 1);
    return reach_upvalue(L, name, assigned) || reach_file_local(L, frame, record.source, name, assigned);
}

// The game's own `print` is silent during an inspection.
static int print_to_editor(lua_State *L)
{
    for (int i = 1, count = lua_gettop(L); i <= count; i++, lua_pop(L, 1))
        printf("%s%s", i > 1 ? "\t" : "", luaL_tolstring(L, i, NULL));
    putchar('\n');
    return 0;
}

// Where code is evaluated. As a userdata, it is the code's _ENV.
typedef struct environment {
    call_frame frame;
    const char *main_file;
} environment;

// Both its __index and its __newindex.
static int resolve_name(lua_State *L)
{
    enum { ENVIRONMENT = 1, NAME, VALUE };
    const environment *where = lua_touserdata(L, ENVIRONMENT);
    const char *name = luaL_checkstring(L, NAME);
    int assigned = lua_gettop(L) == VALUE ? VALUE : 0;
    if (reach_variable(L, where->frame, where->main_file, name, assigned))
        return !assigned;
    if (!assigned && strcmp(name, "print") == 0) {
        lua_pushcfunction(L, print_to_editor);
        return 1;
    }
    if (!reach_variable(L, where->frame, where->main_file, "_ENV", 0))
        lua_pushglobaltable(L);
    if (!assigned) {
        lua_getfield(L, -1, name);
        return 1;
    }
    lua_pushvalue(L, VALUE);
    lua_setfield(L, -2, name);
    return 0;
}

// With a compiled chunk on top of the stack, gives it the frame's names and pushes the frame's `...`. Returns
// how many those are.
static int enter_frame(lua_State *L, call_frame frame, const char *main_file)
{
    *(environment *)lua_newuserdatauv(L, sizeof(environment), 0) = (environment){frame, main_file};
    luaL_newlib(L, ((const luaL_Reg[]){{"__index", resolve_name}, {"__newindex", resolve_name}, {0}}));
    lua_pushboolean(L, false);
    lua_setfield(L, -2, "__metatable");
    lua_setmetatable(L, -2);
    lua_setupvalue(L, -2, 1);
    if (!frame.thread)
        return 0;
    lua_Debug record;
    check_frame(L, frame, &record);
    int count = 0;
    for (; lua_checkstack(L, LUA_MINSTACK) && lua_getlocal(frame.thread, &record, -count - 1); count++)
        lua_xmove(frame.thread, L, 1);
    return count;
}

static bool load_expression(lua_State *L, const char *text, const char *chunk_name)
{
    const char *code = lua_pushfstring(L, "return %s", text);
    return luaL_loadbufferx(L, code, strlen(code), chunk_name, "t") == LUA_OK;
}

// Evaluation

int answer_evaluate(lua_State *L)
{
    const question *asked = lua_touserdata(L, 1);
    const char *text = text_field(asked->arguments, "expression");
    if (!text)
        return luaL_error(L, "evaluate needs an \"expression\"");
    int id = int_field(asked->arguments, "frameId", 0);
    call_frame frame = id == 0 ? (call_frame){0} : inspection_frame(asked->inspection, id);
    bool is_expression = load_expression(L, text, "=evaluation");
    if (!is_expression && luaL_loadbufferx(L, text, strlen(text), "=evaluation", "t") != LUA_OK)
        return lua_error(L);
    int first = lua_gettop(L);
    lua_call(L, enter_frame(L, frame, asked->inspection->instance->files.main_file), LUA_MULTRET);
    int last = lua_gettop(L);
    luaL_checkstack(L, LUA_MINSTACK, "too many results");
    lua_pushstring(L, last < first ? "(any change is undone when the game goes on)" : "");
    for (int i = first; i <= last; i++) {
        lua_pushstring(L, i > first ? ", " : "");
        push_description(L, i);
        lua_concat(L, 3);
    }
    cJSON_AddStringToObject(asked->answer, "result", lua_tostring(L, -1));
    if (first == last)
        add_type_and_reference(L, first, asked->answer);
    else
        cJSON_AddNumberToObject(asked->answer, "variablesReference", 0);
    return 0;
}

// Conditions

// A snapshot costs as much as copying the heap, which is too much for a breakpoint in a loop. But a condition
// that calls nothing, not even a metamethod, can change nothing. So it is tried without one first, and fails
// at its first call.
typedef struct trial {
    hook_observer observer;
    const char *condition;
    call_frame frame;
    bool is_running, has_begun;
    bool holds;
    bool has_snapshot;
    char *text; // for a message, where its parts are joined
    size_t text_size;
} trial;

static void forbid_calls(hook_observer *observer, lua_State *L, lua_Debug *event)
{
    trial *self = (trial *)observer;
    if (!self->is_running)
        return;
    lua_getinfo(L, "f", event);
    bool is_allowed = !self->has_begun || lua_tocfunction(L, -1) == resolve_name;
    lua_pop(L, 1);
    self->has_begun = true;
    if (!is_allowed)
        luaL_error(L, "a call");
}

static void join_parts(lua_State *L, trial *self, int first)
{
    self->is_running = false;
    int last = lua_gettop(L);
    luaL_checkstack(L, LUA_MINSTACK, "too many parts");
    lua_pushliteral(L, "");
    for (int i = first; i <= last; i++) {
        if (lua_type(L, i) > LUA_TSTRING && !self->has_snapshot)
            luaL_error(L, "an object, whose description may call something");
        if (lua_type(L, i) == LUA_TSTRING)
            lua_pushvalue(L, i);
        else
            push_description(L, i);
        lua_concat(L, 2);
    }
    snprintf(self->text, self->text_size, "%s", lua_tostring(L, -1));
}

static int run_condition(lua_State *L)
{
    trial *self = lua_touserdata(L, 1);
    if (!load_expression(L, self->condition, self->text ? "=message" : "=condition"))
        return lua_error(L);
    int first = lua_gettop(L);
    int argument_count = enter_frame(L, self->frame, NULL);
    self->is_running = true;
    lua_call(L, argument_count, self->text ? LUA_MULTRET : 1);
    self->holds = lua_toboolean(L, -1);
    if (self->text)
        join_parts(L, self, first);
    return 0;
}

static bool run_without_calls(trial *self, lua_State *L)
{
    if (!sn_heap_admit(heap_of(L), ROOM_TO_BEGIN, NULL))
        return false;
    // Its garbage is not counted as the game's, and takes no serials from the simulation.
    script_state *state = script_state_of(L);
    script_stream *stream = state->stream;
    uint64_t bytes = state->bytes_allocated;
    state->stream = &state->drawing;
    lua_State *own = lua_newthread(L);
    hook_scope scope;
    hooks_add_observer(&self->observer);
    hooks_enter(&scope, own, false);
    lua_pushcfunction(own, run_condition);
    lua_pushlightuserdata(own, self);
    bool succeeded = lua_pcall(own, 1, 0, 0) == LUA_OK;
    hooks_leave(&scope);
    hooks_remove_observer(&self->observer);
    lua_pop(L, 1);
    state->stream = stream;
    state->bytes_allocated = bytes;
    return succeeded;
}

static bool run_trial(trial *attempt, instance *running, lua_State *L, sn_error *error)
{
    attempt->observer = (hook_observer){.mask = LUA_MASKCALL, .on_event = forbid_calls};
    attempt->frame = (call_frame){L, 0};
    if (run_without_calls(attempt, L))
        return true;
    inspection look;
    if (!inspection_begin(&look, running, L, L))
        return sn_fail(error, "not enough memory");
    attempt->has_snapshot = true;
    bool succeeded = inspection_call(&look, run_condition, attempt, error);
    inspection_end(&look);
    return succeeded;
}

bool evaluate_condition(instance *running, lua_State *L, const char *condition, bool *holds, sn_error *error)
{
    trial attempt = {.condition = condition};
    bool succeeded = run_trial(&attempt, running, L, error);
    *holds = attempt.holds;
    return succeeded;
}

bool evaluate_message(instance *running, lua_State *L, const char *parts, char *text, size_t size,
                      sn_error *error)
{
    return run_trial(&(trial){.condition = parts, .text = text, .text_size = size}, running, L, error);
}
