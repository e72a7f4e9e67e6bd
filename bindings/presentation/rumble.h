#pragma once

#include "platform/events.h"
#include "support/game.h"

// Sets the controllers' motors as the game has them. Call it once a frame, in a run that has a window.
void rumble_update(game *self, sn_events *events, bool paused);
