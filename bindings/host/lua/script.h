// The Lua state of a game. It lives in the simulation's heap, so a snapshot holds it whole, and its standard
// library gives the same results in every process.
#pragma once

#include <lua.h>
#include <sinew/core/heap.h>
#include <stdbool.h>
#include <stdint.h>

#include "support/call.h"
#include "support/watchdog.h"

struct game;

// What the Lua state needs outside the heap: open files, accepted source texts and the watchdog. It outlives
// every state opened with it, and every snapshot of those.
typedef struct script_host script_host;

// With `live`, files are loaded so that saving them can change the running game. That costs a copy of the
// tables each file builds, so leave it off when nothing will be reloaded.
script_host *script_host_create(sn_heap *heap, bool live);
void script_host_destroy(script_host *host);

// For a replay that must run top levels again, though it watches no file. Call it before script_open.
void script_host_make_live(script_host *host);

// Opens a state with the standard library and `require`, and stores `owner` in its extra space. To restart,
// restore a snapshot taken before this call and call it again: script files are then read afresh.
lua_State *script_open(script_host *host, struct game *owner, uint64_t seed);

// Call once the game has loaded, or failed to. The texts of a start that failed are not kept for rewinding.
void script_host_end_start(script_host *host, bool started);

// While on, math.random draws from a second stream, so that the frame rate cannot change the simulation.
void script_set_drawing(lua_State *L, bool drawing);

// Call after each tick. Collects garbage, if enough has gathered, for at most about
// `seconds`. Finalizers may run, but no error escapes.
void script_collect_garbage(lua_State *L, double seconds);

// Bytes that Lua has allocated since the state was opened. The difference across a tick is its garbage.
uint64_t script_bytes_allocated(lua_State *L);
