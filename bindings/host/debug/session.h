// `sinew debug`: one editor's session of the Debug Adapter Protocol, from its first request to its last. The
// pieces are listed from the bottom up, and each calls only those before it:
//
//   connection    messages, and the game's output
//   breakpoints   files and lines
//   inspection    a look at a stopped game that leaves no trace
//   stacks, variables, evaluation   the editor's questions
//   travel        going back, by rewinding
//   execution     where the game stops
//   session       requests
#pragma once

#include "host/options.h"
#include "host/play/game_files.h"

// Reads the words that would follow `sinew run`. They outlive the options.
typedef bool launch_reader(const char *const *words, int count, options *given, game_files *files,
                           sn_error *error);

exit_code debug_session_run(launch_reader *read_launch);
