// The main loops: with a window and the real clock, and without either.
#pragma once

#include "host/play/supervisor.h"

// Runs a started game, with its console and its overlays, until it ends. The supervisor may be NULL.
void loop_run(timeline *line, display *screen, const options *given, supervisor *watcher);

// Keeps the window, if there is one, alive while a script is held still: reads its events and, with `draws`,
// shows the world without calling the game. False if the player has closed it.
bool loop_keep_window(timeline *line, display *screen, bool draws);
