// Applies saved files to the running game. A reload that fails leaves the heap half changed: take a snapshot
// first and restore it then. Call these between ticks, with no Lua call live.
#pragma once

#include <lua.h>
#include <stdbool.h>

typedef enum reload_source {
    // Today's files on disk. When a reload from them succeeds, their texts become the accepted ones.
    RELOAD_SAVED,
    // The accepted texts, which a restored snapshot may be behind. A broken save is never among them.
    RELOAD_ACCEPTED,
} reload_source;

// Adds the reloader to a state. Call it after every binding is registered and before any file runs.
void reload_install(lua_State *L);

// Calls sinew.load, which is on the stack under its one argument, and notes what it runs. Errors pass
// through.
void reload_call_load(lua_State *L);

// True once after a file that the game uses has been saved. Call it every frame; it never blocks.
bool reload_poll(lua_State *L);

// Whether reload_apply has anything to do. It changes nothing in the game, and for RELOAD_ACCEPTED it reads
// no file.
bool reload_is_needed(lua_State *L, reload_source source);

// Brings every script and asset that differs from `source` up to date, and calls sinew.reloaded for each.
// It pushes its report: a line of what it did, then one for each warning, or nothing if the game uses none of
// the files. On failure it returns false and pushes the message instead.
bool reload_apply(lua_State *L, reload_source source);

// Pushes a function whose upvalues are the file-level locals of the file with this name, such as "main.lua".
// Pushes nil until its top level has returned, and in a game that does not reload. It may raise an error.
void reload_push_window(lua_State *L, const char *name);

// Runs again the top levels that have asked sinew.tune for this name, and applies the difference. It pushes
// its warnings, which may be empty. On failure it returns false and pushes the message instead.
bool reload_retune(lua_State *L, const char *name);

// Pushes a module of scripts/, run with the reloader's own copy of the standard library. The state must be
// live.
void reload_require(lua_State *L, const char *module);
