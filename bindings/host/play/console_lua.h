// The console's use of Lua, which is written in scripts/console/. `file` names the script whose file-level
// locals are in scope. These report their own errors.
#pragma once

#include "host/play/timeline.h"

// Runs a line, and prints its results as `print` would, or by their contents.
void console_lua_run(timeline *line, const char *file, const char *text, bool inspects);

// Finds the script that `wanted` means, as a file or a module. Returns false, leaving `file` alone, if its
// locals cannot be reached.
bool console_lua_find_file(timeline *line, const char *wanted, char file[SN_PATH_SIZE]);

// Offers the overlays the ways to go on from `text`. `words` are the choices for what follows `from`, each
// ended by a line feed; with NULL, that is Lua, and with "", the name of a script.
void console_lua_complete(timeline *line, const char *file, const char *text, size_t from, const char *words);
