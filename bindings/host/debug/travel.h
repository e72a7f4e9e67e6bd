// Going back to a line that has already run. The same inputs run the same lines in the same order, so a line
// is found by its number among those of its tick. The debugger rewinds and plays silently twice: once to find
// the last line that it wants, and once more to stop there.
#pragma once

#include "host/play/timeline.h"

typedef struct position {
    uint64_t moment; // 0 while the game loads, and then one more than the tick
    uint64_t line;   // how many of the game's lines have begun in this moment
} position;

static inline bool is_before(position a, position b)
{
    return a.moment != b.moment ? a.moment < b.moment : a.line < b.line;
}

typedef enum travel_phase {
    TRAVEL_NONE,
    TRAVEL_REWINDING, // lines that run are of no interest
    TRAVEL_SEARCHING, // tell travel_note of each, and abandon the moment on reaching the origin
    TRAVEL_ARRIVING,  // call travel_arrive on reaching the destination
} travel_phase;

typedef struct travel {
    travel_phase phase;
    position now; // counted by whoever hears of lines
    position origin, destination;
    bool has_match; // else the destination is the earliest line seen
} travel;

// The moment that is running, if one is, must then be abandoned.
void travel_begin(travel *self, timeline *line, position origin);

// Call it between frames, while the phase is TRAVEL_REWINDING. Returns once the destination's moment has run,
// and false if the destination never came.
bool travel_go(travel *self, timeline *line);

// A coroutine is known, when its tick is run again, by the position at which it was first resumed. Tell
// travel_note_resume of every resume. The main coroutine's birth is all zero.
void travel_note_resume(const travel *self, lua_State *thread);
position birth_of(lua_State *thread);

// Of the line at `now`.
void travel_note(travel *self, bool matches);
void travel_arrive(travel *self, timeline *line);
