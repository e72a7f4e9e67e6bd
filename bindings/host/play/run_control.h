// Whether a game is loaded and whether it is paused, and what an error does to both.
#pragma once

#include "host/play/problem.h"
#include "support/game.h"

typedef enum run_mode {
    RUN_BATCH,       // an error ends the run
    RUN_INTERACTIVE, // a window or a console: errors pause, and files reload
    RUN_PACKED,      // an error ends the game, but its window stays to show the message
} run_mode;

typedef enum load_state {
    GAME_UNLOADED,    // it has not loaded yet, or an error has ended it
    GAME_LOADED,      // sinew.load has returned
    GAME_CANNOT_DRAW, // loaded, but sinew.draw has failed and is not called until the error is dismissed
} load_state;

// The developer's pause. The game's own pause is in the simulation.
typedef enum pause_state {
    PAUSE_OFF,
    PAUSE_ON,
    PAUSE_UNTIL_SAVE, // after an error or a drag of the timeline: the next change of code ends it
} pause_state;

typedef struct run_control {
    game *game;
    run_mode mode;
    load_state load;
    pause_state pause;
    double slow_motion; // multiplies the game's own time scale
} run_control;

static inline bool run_is_loaded(const run_control *self)
{
    return self->load != GAME_UNLOADED;
}

static inline bool run_is_paused(const run_control *self)
{
    return self->pause != PAUSE_OFF;
}

// Pauses or plays at the developer's wish, if the game is loaded. Playing dismisses the error.
void run_set_paused(run_control *self, bool paused);

// Pauses in this way, unless the game is already paused.
void run_hold(run_control *self, pause_state pause);

// Call it after a change of code: dismisses the error, and ends PAUSE_UNTIL_SAVE.
void run_resume(run_control *self);

// Takes the error panel away, and lets the game try to draw again.
void run_dismiss_error(run_control *self);

// Shows an error, and pauses the game or ends it. The advice is shown only if the game can be mended while it
// runs.
void run_fail(run_control *self, const problem *error, const char *advice);
