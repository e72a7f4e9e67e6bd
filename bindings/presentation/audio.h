#pragma once

#include "support/game.h"

// Makes the speaker play what the game's voices say. Call it once a frame, in a run that has a window.
void audio_update(game *self, bool paused);
