#include "host/debug/travel.h"

#include <string.h>

#include "platform/terminal.h"

// A table from coroutine to position. It is in the heap, so it rewinds with them.
static const char BIRTHS_KEY = 0;

void travel_note_resume(const travel *self, lua_State *thread)
{
    enum { ROOM = 1 << 20 }; // running out of memory here would be fatal
    lua_Debug frame;
    bool is_new =
        thread != game_of(thread)->L && lua_status(thread) == LUA_OK && !lua_getstack(thread, 0, &frame);
    if (!is_new || !sn_heap_admit(heap_of(thread), ROOM, NULL) || !lua_checkstack(thread, 4))
        return;
    push_registry_table(thread, &BIRTHS_KEY, "k");
    lua_pushthread(thread);
    lua_pushlstring(thread, (const char *)&self->now, sizeof self->now);
    lua_rawset(thread, -3);
    lua_pop(thread, 1);
}

position birth_of(lua_State *thread)
{
    position birth = {0};
    if (!lua_checkstack(thread, 2))
        return birth;
    int top = lua_gettop(thread);
    if (lua_rawgetp(thread, LUA_REGISTRYINDEX, &BIRTHS_KEY) == LUA_TTABLE) {
        lua_pushthread(thread);
        if (lua_rawget(thread, -2) == LUA_TSTRING)
            memcpy(&birth, lua_tostring(thread, -1), sizeof birth);
    }
    lua_settop(thread, top);
    return birth;
}

void travel_begin(travel *self, timeline *line, position origin)
{
    *self = (travel){.phase = TRAVEL_REWINDING, .origin = origin, .destination = origin};
    line->control->pause = PAUSE_ON;            // no more ticks in this frame
    line->instance->host.exit_code = NOT_GIVEN; // sinew.quit has yet to be called, where the game is going
    line->is_abandoning = true;
}

void travel_note(travel *self, bool matches)
{
    if (matches || (!self->has_match && is_before(self->now, self->destination)))
        self->destination = self->now;
    self->has_match |= matches;
}

static void rewind_to(travel *self, timeline *line, uint64_t moment, travel_phase next)
{
    self->phase = TRAVEL_REWINDING;
    if (moment > 0)
        timeline_return_to(line, moment - 1);
    self->phase = next;
    self->now = (position){0};
    line->instance->game.silent = true;
}

// Runs from `begin` to just before `end`. Loading is searched by itself.
static void search_moments(travel *self, timeline *line, uint64_t begin, uint64_t end)
{
    rewind_to(self, line, begin, TRAVEL_SEARCHING);
    if (begin == 0)
        timeline_load_again(line);
    else
        timeline_rehearse(line, end - 1);
    line->instance->game.silent = false;
    line->instance->host.exit_code = NOT_GIVEN;
}

// Each stretch is twice as long as the one after it, so the work is in proportion to the distance. Ticks
// before the last save run on today's code, which changes all that followed, so the ticks since it are
// searched first.
static void search(travel *self, timeline *line)
{
    uint64_t end = self->origin.moment + (self->origin.line > 0), edit = line->last_edit + 1;
    for (uint64_t length = 1; end > 0 && !self->has_match && !sn_interrupted();) {
        uint64_t first = end == 1 ? 0 : timeline_first_tick(line) + 1;
        if (first >= end)
            return;
        first = edit > first && edit < end ? edit : first;
        uint64_t begin = end - first > length ? end - length : first;
        search_moments(self, line, begin, end);
        length = begin == edit || begin == self->origin.moment ? 1 : 2 * length;
        end = begin;
    }
}

void travel_arrive(travel *self, timeline *line)
{
    self->phase = TRAVEL_NONE;
    line->instance->game.silent = false;
}

bool travel_go(travel *self, timeline *line)
{
    search(self, line);
    rewind_to(self, line, self->destination.moment, TRAVEL_ARRIVING);
    line->is_abandoning = false;
    line->control->pause = PAUSE_OFF;
    if (self->destination.moment == 0)
        timeline_load_again(line);
    else if (self->destination.line > 0)
        timeline_advance(line);
    if (self->phase != TRAVEL_ARRIVING)
        return true;
    travel_arrive(self, line);
    return false;
}
