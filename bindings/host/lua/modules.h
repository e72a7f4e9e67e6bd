// Runs a game's files: its main file, and those it names to `require`. Modules named "sinew.*" come from the
// executable; all others from the game's folder. Errors name a file by its path within that folder.
#pragma once

#include <lua.h>
#include <stdbool.h>

// Sets the folder that `require` and relative paths in `io`, `dofile` and `loadfile` resolve against. It may
// be called in the middle of a Lua call.
void modules_set_folder(lua_State *L, const char *folder);

// Runs the top level of `path`, which is relative to the folder. Leaves the stack as it was, or on failure
// returns false and pushes the message, with a traceback if the file compiled.
bool modules_run_main(lua_State *L, const char *path);

// Pushes line `line` of the text that the file shown as `name` in errors last ran, or nil.
void modules_push_source_line(lua_State *L, const char *name, int line);
