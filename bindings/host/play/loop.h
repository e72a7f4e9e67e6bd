// The main loops: with a window and the real clock, and without either.
#pragma once

#include "host/play/host.h"

// Runs the game, its console and its tools until it ends.
void loop_run(host *self);

// Runs this many ticks at once, whether or not the game is paused. It stops early at an error.
void loop_step(host *self, uint64_t count);
