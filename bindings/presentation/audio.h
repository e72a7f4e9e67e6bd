#pragma once

#include "support/game.h"

// Sends the state of the game's voices to the speaker. Call it once a frame, in a run that has a window.
void audio_update(game *self, bool paused);
