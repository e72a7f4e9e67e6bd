// Decides how many ticks to run: those that are due after a frame, or a number of them as fast as they go.
#pragma once

#include <sinew/core/timestep.h>

#include "host/play/timeline.h"

typedef struct stepper {
    timeline *timeline;
    display *display;       // for the frames of --fps and --frames
    const options *options; // --ticks, --fps and --frames
    sn_timestep timestep;
    uint64_t frames_saved;
} stepper;

// The game has quit, Ctrl-C was pressed, or the ticks of --ticks have run.
bool stepper_is_over(const stepper *self);

// Runs the ticks that are due after a frame of this length.
void stepper_run_due(stepper *self, double seconds);

// Runs and draws one frame without a window, or runs one tick if nothing is drawn.
void stepper_run_headless_frame(stepper *self);

// Runs up to this tick at once, even if the game is paused. It stops early if the game fails or pauses.
void stepper_run_until(stepper *self, uint64_t end);
