// The main loops: with a window and the real clock, and without either.
#pragma once

#include "host/play/timeline.h"

// Runs a started game, with its console and its overlays, until it ends.
void loop_run(timeline *line, display *screen, const options *given);
