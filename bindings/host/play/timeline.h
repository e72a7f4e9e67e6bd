// Moves a game through time: starts it, runs ticks, goes back, and applies saved files. Call these between
// ticks, with no Lua call live. They report their own errors.
#pragma once

#include "host/play/display.h"
#include "host/play/input_log.h"
#include "host/play/instance.h"
#include "host/play/run_control.h"
#include "simulation/history.h"

// How the heap differs from what history would give for this tick.
typedef enum heap_state {
    HEAP_AS_PLAYED,
    HEAP_RECODED, // it is a past state with newer code applied, which a seek can make again
    HEAP_EDITED,  // a console line or a saved file has changed it, which only a snapshot can keep
} heap_state;

typedef struct timeline {
    instance *instance;
    run_control *control;
    input_log *inputs;
    player *player;
    trace *trace;
    display *window; // opened between the main file, which sets its size, and sinew.load. NULL when headless.
    sn_history *history;  // NULL when the game cannot rewind
    bool is_watched;      // the overlays may be drawn, so they must see every tick
    bool outlasts_replay; // it plays on, and does not pause, where a replay ends

    heap_state heap;
    uint64_t last_edit; // the tick at whose start history last kept a heap that was not as played
    bool is_abandoning; // a tick or a loading that fails has been cut short on purpose, and is not reported
    uint64_t tuning_warnings; // a hash of the last, so that dragging a slider does not repeat them
    sn_pull pull;             // while the mouse drags a body
} timeline;

static inline uint64_t timeline_tick(const timeline *self)
{
    return instance_tick(self->instance);
}

// Starts the game from the files on disk. If it was running and this fails, it goes on as it was.
bool timeline_restart(timeline *self);

// The same, but keeps the journal and runs it up to the present tick.
bool timeline_rerun(timeline *self);

// Runs the next tick. False if it failed or diverged, or the game is not loaded or is quitting.
bool timeline_advance(timeline *self);

// The ticks that timeline_seek can reach.
uint64_t timeline_first_tick(const timeline *self);
uint64_t timeline_last_tick(const timeline *self);

// Where the game stands among them, for the overlays.
sn_playback timeline_playback(const timeline *self);

// Goes to the nearest of those ticks.
void timeline_seek(timeline *self, uint64_t tick);

// For a debugger that goes over the past. The first goes to the start of a tick that history holds, even from
// the middle of one. The second runs on silently, up to `tick` or a tick that fails, and must be followed by
// the first or the third. The third starts the game again and keeps the journal.
void timeline_return_to(timeline *self, uint64_t tick);
void timeline_rehearse(timeline *self, uint64_t tick);
void timeline_load_again(timeline *self);

// Applies the files that have been saved, all or none of them.
void timeline_reload(timeline *self);

// Changes a value of sinew.tune from this tick on. The recorded input plays on. False if the game refuses it.
bool timeline_tune(timeline *self, const sn_tuning *change);

// Call it before changing the heap between ticks, as a console line does, so that history keeps the change.
void timeline_note_edit(timeline *self);
