#include "host/debug/execution.h"

#include <stdlib.h>
#include <string.h>

#include "core/system.h"
#include "host/debug/evaluation.h"
#include "host/debug/stacks.h"
#include "host/lua/modules.h"
#include "host/play/loop.h"
#include "host/reload/reload.h"
#include "platform/terminal.h"

// So that a script that is stuck can be paused.
enum { LINES_BETWEEN_REQUESTS = 4096 };

// While the game is stopped, in seconds: how often its window's events are read, and how often it is drawn.
static const double WINDOW_PERIOD = 0.05, DRAWING_PERIOD = 0.5;

static execution *execution_of(hook_observer *observer)
{
    return (execution *)((char *)observer - offsetof(execution, observer));
}

static instance *instance_of(const execution *self)
{
    return self->supervisor.timeline->instance;
}

// As opposed to drawing, quitting, or being between frames.
static bool is_in_moment(const execution *self)
{
    return instance_of(self)->host.journal != NULL;
}

static void set_motion(execution *self, motion how)
{
    self->motion = how;
    bool watches_calls = how == MOTION_STEP_OVER || how == MOTION_STEP_OUT;
    self->observer.mask = LUA_MASKLINE | (watches_calls ? LUA_MASKCALL | LUA_MASKRET : 0);
    hooks_refresh();
}

// Unwinds the tick or the loading, past any pcall. The timeline then undoes it.
static void abandon_moment(execution *self, lua_State *L)
{
    if (!is_in_moment(self))
        return;
    self->supervisor.timeline->is_abandoning = true;
    watchdog_interrupt();
    luaL_error(L, "interrupted");
}

// Stopping

static void announce_stop(execution *self, const char *reason, const breakpoint *hit)
{
    question asked = {.inspection = &self->look, .answer = cJSON_CreateObject()};
    inspection_call(&self->look, answer_stopped_thread, &asked, NULL);
    cJSON_AddStringToObject(asked.answer, "reason", reason);
    cJSON_AddBoolToObject(asked.answer, "allThreadsStopped", true);
    if (hit)
        cJSON_AddItemToObject(asked.answer, "hitBreakpointIds", cJSON_CreateIntArray(&hit->id, 1));
    if (self->error)
        cJSON_AddStringToObject(asked.answer, "text", self->error);
    connection_send_event(self->editor, "stopped", asked.answer);
}

// Serves the editor until it lets the game go on.
static void stop(execution *self, lua_State *L, lua_State *stopped, const char *reason, const breakpoint *hit)
{
    self->wants_pause = false;
    self->has_stopped = true;
    self->is_stopped = inspection_begin(&self->look, instance_of(self), L, stopped);
    if (!self->is_stopped) {
        connection_say(self->editor, "There is not enough memory to stop the game here.");
        return;
    }
    announce_stop(self, reason, hit);
    for (double drawn = -DRAWING_PERIOD; self->is_stopped;) {
        bool draws = sn_clock_seconds() - drawn >= DRAWING_PERIOD;
        if (!loop_keep_window(self->supervisor.timeline, self->supervisor.display, draws))
            execution_quit(self);
        else
            self->serve(self, WINDOW_PERIOD);
        drawn = draws ? sn_clock_seconds() : drawn;
    }
    inspection_end(&self->look);
}

static void log_message(execution *self, lua_State *L, const breakpoint *logpoint, const lua_Debug *event)
{
    char text[512];
    sn_error error;
    self->is_busy = true;
    bool succeeded = evaluate_message(instance_of(self), L, logpoint->message, text, sizeof text, &error);
    self->is_busy = false;
    connection_say(self->editor, "%s:%d: %s", event->short_src, event->currentline,
                   succeeded ? text : error.message);
}

// A condition that fails counts as true, so that the fault is seen. Going back neither counts hits nor logs.
static const breakpoint *find_hit(execution *self, lua_State *L, const lua_Debug *event)
{
    instance *running = instance_of(self);
    breakpoint *found = NULL;
    const breakpoint *hit = NULL;
    bool is_forwards = self->travel.phase == TRAVEL_NONE;
    while ((found = breakpoints_find(&self->breakpoints, found, running->game.folder, event))) {
        bool holds = true;
        sn_error error;
        self->is_busy = true;
        bool failed = found->condition && !evaluate_condition(running, L, found->condition, &holds, &error);
        self->is_busy = false;
        if (failed && is_forwards)
            connection_say(self->editor, "%s:%d: the breakpoint's condition failed: %s", event->short_src,
                           event->currentline, error.message);
        if (!failed && (!holds || (is_forwards && !breakpoint_count_hit(found))))
            continue;
        if (found->message && is_forwards)
            log_message(self, L, found, event);
        else if (!found->message && !hit)
            hit = found;
    }
    return hit;
}

// The reloader adds a line to the end of a file's top level.
static bool is_written_line(lua_State *L, const lua_Debug *event)
{
    if (event->linedefined != 0)
        return true;
    modules_push_source_line(L, event->source + 1, event->currentline);
    bool is_written = !lua_isnil(L, -1);
    lua_pop(L, 1);
    return is_written;
}

static bool is_at_or_above_step(const execution *self, lua_State *L)
{
    return coroutine_serial(L) == self->step.coroutine && stack_depth(L) <= self->step.depth;
}

// Before a coroutine's first line comes the one that started it.
static bool precedes_step(const execution *self, lua_State *L)
{
    position wanted = self->step.birth, birth = birth_of(L);
    bool is_same = birth.moment == wanted.moment && birth.line == wanted.line;
    return !is_before(wanted, self->travel.now) || (is_same && stack_depth(L) <= self->step.depth);
}

static bool ends_step(const execution *self, lua_State *L, const lua_Debug *event)
{
    bool ends = self->motion == MOTION_STEP_IN ||
                (self->motion == MOTION_STEP_OVER && is_at_or_above_step(self, L)) ||
                (self->motion == MOTION_STEP_BACK && precedes_step(self, L));
    return ends && is_written_line(L, event);
}

static void arrive(execution *self, lua_State *L, const lua_Debug *event)
{
    travel *trip = &self->travel;
    const breakpoint *hit =
        self->motion == MOTION_REVERSE && trip->has_match ? find_hit(self, L, event) : NULL;
    travel_arrive(trip, self->supervisor.timeline);
    if (!trip->has_match)
        connection_say(self->editor, "This is the first line in the game's history.");
    stop(self, L, L, hit ? "breakpoint" : trip->has_match ? "step" : "entry", hit);
}

static void on_line(execution *self, lua_State *L, const lua_Debug *event)
{
    travel *trip = &self->travel;
    trip->now.line += is_in_moment(self);
    if (++self->unserved_lines >= LINES_BETWEEN_REQUESTS)
        self->serve(self, 0);
    if (self->wants_to_quit)
        abandon_moment(self, L);
    if (self->wants_to_quit || trip->phase == TRAVEL_REWINDING)
        return;

    if (trip->phase == TRAVEL_SEARCHING) {
        if (!is_before(trip->now, trip->origin))
            abandon_moment(self, L);
        travel_note(trip, self->motion == MOTION_REVERSE ? find_hit(self, L, event) != NULL
                                                         : ends_step(self, L, event));
        return;
    }
    if (trip->phase == TRAVEL_ARRIVING) {
        if (!is_before(trip->now, trip->destination))
            arrive(self, L, event);
    } else if (!instance_of(self)->game.silent) {
        const breakpoint *hit = find_hit(self, L, event);
        if (hit || ends_step(self, L, event))
            stop(self, L, L, hit ? "breakpoint" : self->step_reason, hit);
    }
    if (self->wants_to_quit || trip->phase == TRAVEL_REWINDING)
        abandon_moment(self, L);
}

// A step that outlasts its call goes on to whichever line runs next, even in another tick.
static void on_event(hook_observer *observer, lua_State *L, lua_Debug *event)
{
    execution *self = execution_of(observer);
    if (self->is_busy)
        return;
    if (event->event == LUA_HOOKLINE && is_game_source(event->source))
        on_line(self, L, event);
    else if (event->event == LUA_HOOKRET && is_at_or_above_step(self, L))
        set_motion(self, MOTION_STEP_IN);
    else if (event->event == LUA_HOOKTAILCALL && is_at_or_above_step(self, L))
        set_motion(self, MOTION_STEP_OUT);
}

static void on_enter(hook_observer *observer, const hook_scope *scope)
{
    execution *self = execution_of(observer);
    if (scope->outer && !self->is_busy)
        travel_note_resume(&self->travel, scope->thread);
    if (scope->outer)
        return;
    self->has_failed = false;
    if (instance_of(self)->host.ticking) {
        self->travel.now = (position){.moment = instance_of(self)->host.moment};
        self->has_ticked = true;
    }
}

// An error ends calls without their returning.
static void on_leave(hook_observer *observer, const hook_scope *scope)
{
    execution *self = execution_of(observer);
    bool is_stepping = self->motion == MOTION_STEP_OVER || self->motion == MOTION_STEP_OUT;
    if (is_stepping && !self->is_busy && coroutine_serial(scope->thread) == self->step.coroutine &&
        lua_status(scope->thread) != LUA_YIELD)
        set_motion(self, MOTION_STEP_IN);
}

static void on_error(hook_observer *observer, lua_State *L, lua_State *thread)
{
    execution *self = execution_of(observer);
    if (!self->stops_at_errors || self->has_failed || self->is_busy || self->wants_to_quit ||
        self->travel.phase != TRAVEL_NONE || instance_of(self)->game.silent || sn_interrupted())
        return;
    self->has_failed = true;
    self->travel.now.line++; // so that stepping back comes to the line that failed, before it has
    self->error = strdup(lua_tostring(L, -1));
    stop(self, L, thread, "exception", NULL);
    free(self->error);
    self->error = NULL;
}

// Between frames

static void before_frame(supervisor *watcher, double seconds)
{
    execution *self = (execution *)watcher;
    timeline *line = watcher->timeline;
    self->serve(self, self->travel.phase == TRAVEL_NONE && !self->wants_pause ? seconds : 0);
    for (bool is_lost = false; !self->wants_to_quit;) {
        bool runs_no_lua = self->has_ticked || run_is_paused(line->control) || !run_is_loaded(line->control);
        if (self->travel.phase == TRAVEL_REWINDING) {
            is_lost = !travel_go(&self->travel, line);
        } else if (is_lost || (self->wants_pause && runs_no_lua)) {
            stop(self, line->instance->game.L, line->instance->game.L, is_lost ? "step" : "pause", NULL);
            if (self->travel.phase == TRAVEL_NONE && run_is_loaded(line->control))
                run_set_paused(line->control, false);
            is_lost = false;
        } else {
            break;
        }
    }
    self->travel.now = (position){0}; // in case a save starts the game
    if (self->wants_to_quit)
        host_quit(&line->instance->host);
    // A file that was saved during a stop must not wait for the watcher, which lets it settle first.
    else if (self->has_stopped && run_is_loaded(line->control) &&
             reload_is_needed(line->instance->game.L, RELOAD_SAVED))
        timeline_reload(line);
    self->has_stopped = false;
}

// Requests

void execution_init(execution *self)
{
    self->supervisor.before_frame = before_frame;
    self->stops_at_errors = true;
}

void execution_observe(execution *self, bool stop_on_entry)
{
    self->observer = (hook_observer){
        .on_event = on_event, .on_enter = on_enter, .on_leave = on_leave, .on_error = on_error};
    hooks_add_observer(&self->observer);
    set_motion(self, stop_on_entry ? MOTION_STEP_IN : MOTION_CONTINUE);
    self->step_reason = "entry";
}

void execution_free(execution *self)
{
    if (self->observer.on_event)
        hooks_remove_observer(&self->observer);
    breakpoints_free(&self->breakpoints);
}

// Outside a moment, the game stands just before the next tick, or after a loading that failed.
static position present_position(const execution *self)
{
    const timeline *line = self->supervisor.timeline;
    if (is_in_moment(self))
        return self->travel.now;
    return run_is_loaded(line->control) ? (position){timeline_tick(line) + 1, 0} : (position){0, UINT64_MAX};
}

static bool begin_going_back(execution *self, sn_error *error)
{
    timeline *line = self->supervisor.timeline;
    if (!line->history)
        return sn_fail(error, "there is no history to go back through: it was turned off with --history 0");
    if (self->supervisor.has_ended)
        return sn_fail(error, "the game has ended, and cannot go back");
    if (!is_in_moment(self)) // sinew.draw is not run again, so any line will do
        self->step.birth = present_position(self);
    travel_begin(&self->travel, line, present_position(self));
    return true;
}

bool execution_resume(execution *self, motion how, int thread_id, sn_error *error)
{
    lua_State *stepped = coroutine_of_thread(&self->look, thread_id);
    self->step = (step_origin){coroutine_serial(stepped), birth_of(stepped), depth_of_game_call(stepped)};
    if ((how == MOTION_STEP_BACK || how == MOTION_REVERSE) && !begin_going_back(self, error))
        return false;
    bool is_in_no_call = self->step.depth == 0 || self->error;
    set_motion(self,
               is_in_no_call && (how == MOTION_STEP_OVER || how == MOTION_STEP_OUT) ? MOTION_STEP_IN : how);
    self->step_reason = "step";
    self->is_stopped = false;
    return true;
}

void execution_pause(execution *self)
{
    if (self->is_stopped || self->travel.phase != TRAVEL_NONE)
        return;
    set_motion(self, MOTION_STEP_IN);
    self->step_reason = "pause";
    self->wants_pause = true;
    self->has_ticked = false;
}

void execution_quit(execution *self)
{
    self->wants_to_quit = true;
    self->is_stopped = false;
}

bool execution_begin_glance(execution *self)
{
    if (!self->supervisor.timeline || self->travel.phase != TRAVEL_NONE)
        return false;
    lua_State *L = hooks_innermost() ? hooks_innermost()->thread : instance_of(self)->game.L;
    return inspection_begin(&self->look, instance_of(self), L, L);
}

void execution_end_glance(execution *self)
{
    inspection_end(&self->look);
}
