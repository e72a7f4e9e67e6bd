// One game: its simulation, its Lua state, and the heap that holds both. It has no window, history or
// recording.
#pragma once

#include <sinew/core/snapshot.h>

#include "host/lua/script.h"
#include "host/play/game_files.h"
#include "host/play/host.h"

typedef struct instance {
    game game;
    host host;
    game_files files;
    uint64_t seed;
    const char *const *arguments; // for sinew.load
    int argument_count;

    script_host *scripts;
    sn_snapshot_store *snapshots;
    sn_snapshot *blank; // the heap before it had a Lua state
} instance;

static inline uint64_t instance_tick(const instance *self)
{
    return sn_simulation_tick(self->game.simulation);
}

static inline double instance_tick_rate(const instance *self)
{
    return sn_simulation_get_settings(self->game.simulation).tick_rate;
}

// Makes an empty simulation with no Lua state. With `live`, saved files can be reloaded into it. The options'
// arguments must outlive it.
instance *instance_create(const game_files *files, const options *given, bool live, sn_error *error);
void instance_destroy(instance *self);

// Changes the folder that paths resolve against, and the game's name.
void instance_set_files(instance *self, const game_files *files);

// The next three push a message on the game's main thread when they fail.

// Empties the heap, and opens a Lua state with the whole API in it.
bool instance_open_lua(instance *self);
// Runs the top level of the main file.
bool instance_run_main(instance *self);
// Calls sinew.load.
bool instance_load(instance *self);
