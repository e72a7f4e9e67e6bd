// Runs a game's files: its main file, and those it names to `require`. Modules named "sinew.*" come from the
// executable; all others from the game's folder. Errors name a file by its path within that folder.
#pragma once

#include <lua.h>
#include <sinew/core/error.h>
#include <stdbool.h>

// Sets the folder that `require` and relative paths in `io`, `dofile` and `loadfile` resolve against. It may
// be called in the middle of a Lua call.
void modules_set_folder(lua_State *L, const char *folder);

// Pushes and returns a path resolved against the folder.
const char *modules_push_path(lua_State *L, const char *path);

#define BYTE_ORDER_MARK "\xef\xbb\xbf"

// Where the Lua starts in a file's bytes, which end in a zero: past a byte-order mark and a first line for
// the shell. NULL if it is UTF-16.
const char *modules_text_start(const char *name, const char *bytes, size_t size, sn_error *error);

// Pushes a script's text from there on, or raises the error.
void modules_push_text(lua_State *L, const char *name, const char *bytes, size_t size);

// If the registry has a function under this name, it is called to compile and run each file, with the
// module's name, the file's name, its path unless it is built in, and its text.
#define MODULES_RUNNER "sinew.run_file"

// Runs the top level of `path`, which is relative to the folder. Leaves the stack as it was, or on failure
// returns false and pushes the message, with a traceback if the file compiled.
bool modules_run_main(lua_State *L, const char *path);

// Pushes line `line` of the text that the file shown as `name` in errors last ran, or nil.
void modules_push_source_line(lua_State *L, const char *name, int line);

// Adds `once` and `watch` to the table `sinew`, which is on top of the stack. Here each only calls its
// function; the reloader does the rest.
void modules_add_api(lua_State *L);
