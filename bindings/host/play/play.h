// One run of a game, from the options to the exit code. Its pieces are listed from the bottom up, and each
// calls only those before it:
//
//   host          what scripts can read and set in the program that runs them
//   tunables      sinew.tune
//   tick          the stages of one tick
//   instance      the simulation and its Lua state
//   tuning        bringing tuned values into the game
//   display       the window and the renderer
//   input_log     the journal of inputs, with the replay and the recording
//   run_control   whether the game is loaded or paused, and what an error does to it
//   timeline      starting, advancing, seeking and reloading
//   frames        drawing, with the errors of sinew.draw dealt with
//   stepper       how many ticks to run, and when to stop
//   tuner         the developer's changes to tuned values, and writing them into the source
//   console       Lua and commands, one line at a time
//   loop          the main loops
#pragma once

#include "host/options.h"
#include "host/play/game_files.h"

// Runs a game until it ends.
exit_code play(const game_files *files, const options *given, bool packed);

// The same under a supervisor. Even without a window, errors pause the game, and saved files are applied.
struct supervisor;
exit_code play_supervised(const game_files *files, const options *given, struct supervisor *watcher);
