// Decides where a game stops: at breakpoints, after steps, at errors and on request, going forwards or back.
#pragma once

#include "host/debug/breakpoints.h"
#include "host/debug/inspection.h"
#include "host/debug/travel.h"
#include "host/play/supervisor.h"
#include "support/hooks.h"

typedef enum motion {
    MOTION_CONTINUE,
    MOTION_STEP_IN,
    MOTION_STEP_OVER,
    MOTION_STEP_OUT,
    MOTION_STEP_BACK,
    MOTION_REVERSE,
} motion;

// The call that a step is measured from.
typedef struct step_origin {
    uint64_t coroutine; // its serial
    position birth;     // of that coroutine
    int depth;
} step_origin;

typedef struct execution execution;
struct execution {
    supervisor supervisor; // hand it to `play`
    hook_observer observer;
    connection *editor;
    // Carries out the requests that are waiting, or else waits up to `seconds` for one.
    void (*serve)(execution *self, double seconds);

    breakpoints breakpoints;
    bool stops_at_errors;

    motion motion;
    const char *step_reason; // to give for the stop that ends a step
    step_origin step;
    bool wants_pause, has_ticked; // since the pause was asked for
    bool wants_to_quit;
    bool has_stopped;        // since the last frame
    bool has_failed;         // the engine's present call of Lua has
    bool is_busy;            // Lua is running for the debugger, and not for the game
    unsigned unserved_lines; // run since the editor was last heard
    travel travel;

    bool is_stopped;
    inspection look; // while it is stopped
    char *error;     // that it has stopped at, or NULL
};

// Set `editor` and `serve` first. An execution that is not observing never stops.
void execution_init(execution *self);
void execution_observe(execution *self, bool stop_on_entry);
void execution_free(execution *self);

// Ends the stop. The two that go back may be refused.
bool execution_resume(execution *self, motion how, int thread_id, sn_error *error);
void execution_pause(execution *self);

// Ends the game soon, from wherever it is.
void execution_quit(execution *self);

// Looks at a game that is running, for one question. False if it cannot be looked at now.
bool execution_begin_glance(execution *self);
void execution_end_glance(execution *self);
