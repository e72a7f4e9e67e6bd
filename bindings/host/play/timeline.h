// Moves a game through time: starting it, running ticks, going back, and taking saves and errors in its
// stride. Call these from the main loop, with no Lua call live. They report their own errors.
#pragma once

#include "host/play/host.h"

// Starts the game from its files as they are now. If it was running and this fails, it goes on as it was.
bool timeline_restart(host *self);

// The same, but keeps the journal and runs it up to the present tick.
bool timeline_rerun(host *self);

// Runs the next tick. False when the game has stopped instead, or with it.
bool timeline_advance(host *self);

// The ticks that can be gone to.
uint64_t timeline_first_tick(const host *self);
uint64_t timeline_last_tick(const host *self);

// Where the game stands among them, for the tools.
sn_playback timeline_playback(const host *self);

// Goes to the nearest of those ticks.
void timeline_seek(host *self, uint64_t tick);

// Applies the files that have been saved, all or none of them.
void timeline_reload(host *self);

// The developer's pause. Playing on takes the error panel away.
void timeline_set_paused(host *self, bool paused);

// After a change of code, ends a pause that was waiting for one.
void timeline_resume(host *self);

// Takes the error panel away, and lets the game try again.
void timeline_dismiss_error(host *self);

// Deals with an error outside a tick, whose message is on the main thread's stack: it pauses the game or ends
// it.
void timeline_fail(host *self);
