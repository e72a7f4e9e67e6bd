#include "host/play/tick.h"

#include "bindings.h"
#include "core/assert.h"
#include "core/system.h"
#include "game/task.h"
#include "host/lua/script.h"
#include "host/play/callbacks.h"
#include "host/play/host.h"
#include "navigation/navigation.h"

// The time that the garbage collector may take after a tick.
#define COLLECTOR_SECONDS 0.0005

typedef struct stage_times {
    double start, updated, stepped;
    sn_step_times step;
} stage_times;

static void call(lua_State *L, lua_CFunction function)
{
    lua_pushcfunction(L, function);
    lua_call(L, 0, 0);
}

static int run_stages(lua_State *L)
{
    stage_times *times = lua_touserdata(L, 1);
    sn_simulation *simulation = game_of(L)->simulation;

    sn_simulation_begin_tick(simulation);
    if (push_callback(L, "update")) {
        lua_pushnumber(L, sn_simulation_dt(simulation));
        lua_call(L, 1, 0);
    }
    if (!sn_simulation_paused(simulation))
        call(L, tasks_run);
    if (!sn_simulation_paused(simulation)) // a task may have paused it
        sn_navigation_step(game_of(L)->navigation, (float)sn_simulation_dt(simulation));
    times->updated = sn_clock_seconds();

    times->step = sn_simulation_step(simulation);
    times->stepped = sn_clock_seconds();

    if (sn_simulation_stepped(simulation))
        call(L, bindings_deliver_events);
    sn_simulation_end_tick(simulation);
    return 0;
}

static void trace_tick(trace *out, const stage_times *times, double delivered, double end)
{
    double posed = times->updated + times->step.posing_ms / 1000;
    double solved = posed + times->step.physics_ms / 1000;
    trace_span(out, "tick", times->start, end);
    trace_span(out, "update", times->start, times->updated);
    trace_span(out, "animation", times->updated, posed);
    trace_span(out, "physics", posed, solved);
    trace_span(out, "animation after physics", solved, times->stepped);
    trace_span(out, "events", times->stepped, delivered);
    trace_span(out, "garbage collection", delivered, end);
}

bool tick_run(lua_State *L, trace *spans)
{
    host *self = host_of(L);
    SN_ASSERT(!self->ticking && game_of(L)->phase == PHASE_PLAY);
    stage_times times = {.start = sn_clock_seconds()};
    uint64_t allocated = script_bytes_allocated(L);
    self->ticking = true;
    lua_pushcfunction(L, run_stages);
    lua_pushlightuserdata(L, &times);
    bool finished = script_call(L, 1, 0);
    double delivered = sn_clock_seconds();
    if (finished)
        script_collect_garbage(L, COLLECTOR_SECONDS);
    self->ticking = false;
    if (!finished)
        return false;

    double end = sn_clock_seconds();
    self->profile = (sn_tick_profile){
        .script_ms = (float)(1000 * (times.updated - times.start + delivered - times.stepped)),
        .animation_ms = (float)(times.step.posing_ms + times.step.following_ms),
        .physics_ms = (float)times.step.physics_ms,
        .collector_ms = (float)(1000 * (end - delivered)),
        .garbage_bytes = script_bytes_allocated(L) - allocated,
        .lua_bytes = (uint64_t)lua_gc(L, LUA_GCCOUNT) * 1024,
        .heap_bytes = sn_heap_used(heap_of(L)),
    };
    trace_tick(spans, &times, delivered, end);
    return true;
}
