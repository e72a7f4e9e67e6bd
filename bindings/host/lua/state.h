// What the files of this folder and the reloader share.
#pragma once

#include "core/random.h"
#include "host/lua/open_files.h"
#include "host/lua/script.h"
#include "host/lua/sources.h"

// Outside the heap: a restore leaves all of this alone.
struct script_host {
    sn_heap *heap;
    bool live;
    sources *sources;
    open_files files;
    bool in_warning; // part of one has been written
};

// Drawing happens a varying number of times per tick, so it has its own of whatever the simulation counts on.
typedef struct script_stream {
    sn_random random;
    uint64_t next_serial;
} script_stream;

// In the heap, beside the Lua state.
typedef struct script_state {
    script_host *host;
    script_stream simulation, drawing;
    script_stream *stream; // one of those two

    uint64_t bytes_allocated;
    int settled_kib;           // in use when the collector last finished a cycle
    bool collecting;           // a cycle is under way
    bool is_generational;      // at the script's wish
    bool in_top_level;         // of one of the game's files, in a state that reloads
    uint8_t last_walk;         // see allocator_visit
    const char *latest_object; // for measuring the two offsets below
    size_t userdata_offsets[3];
} script_state;

static inline script_state *script_state_of(lua_State *L)
{
    void *state;
    lua_getallocf(L, &state);
    return state;
}

// Whether this tick has run before, and so must not print or write again.
bool script_is_silent(lua_State *L);

// Each replaces part of the standard library, which is already open.
void ordered_pairs_open(lua_State *L);
void stable_sort_open(lua_State *L);
void portable_math_open(lua_State *L);
void portable_io_open(lua_State *L);
void modules_open(lua_State *L);
void collector_open(lua_State *L);
