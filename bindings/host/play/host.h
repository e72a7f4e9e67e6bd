// One running game, and everything around it that a rewind must leave alone.
//
//   host.c      creating it, and starting its game      timeline.c  going forwards and back; saves and errors
//   tick.c      one tick                                display.c   the window, frames and screenshots
//   loop.c      the main loops                          console.c   lines from standard input
#pragma once

#include <sinew/core/snapshot.h>
#include <sinew/core/timestep.h>

#include "host/command/commands.h"
#include "host/lua/script.h"
#include "host/play/player.h"
#include "host/play/record_file.h"
#include "host/play/trace.h"
#include "render/overlays.h"
#include "simulation/history.h"
#include "support/game.h"

#define NO_MOMENT UINT64_MAX
#define MAX_WINDOW_SIZE 8192

// What the game has asked of its host. It is in the heap, so it rewinds.
typedef struct game_settings {
    char title[256];
    char identity[256]; // names the folder of its saved games
    int width, height;
    int max_ticks_per_frame;
    double time_scale;
} game_settings;

typedef enum host_mode {
    HOST_BATCH,       // an error ends the run
    HOST_INTERACTIVE, // a window or a console: errors pause, and files reload
    HOST_PACKED,
    HOST_TEST,
} host_mode;

typedef struct host {
    game game;
    host_mode mode;
    const options *options;
    game_files files;
    uint64_t seed;
    const char *const *arguments;
    int argument_count;

    script_host *scripts;
    game_settings *settings;
    sn_snapshot_store *snapshots;
    sn_snapshot *blank; // the heap before it had a Lua state

    sn_history *history; // NULL when the game cannot rewind
    sn_journal journal;
    bool keeps_journal; // otherwise it holds the running tick alone
    uint64_t moment;    // of the journal, while one runs; else NO_MOMENT
    player player;
    sn_pull pull; // while the mouse drags a body
    record_file recording;
    bool checking; // the journal is a recording, and the game has so far done as it says
    bool diverged;
    bool foreign; // the recording is of another simulation version

    bool started;         // sinew.load has returned
    bool ticking;         // the stages of a tick are running
    bool edited;          // a console line or a save has changed the heap since history last saw it
    bool recoded;         // the heap is a past state, with newer code applied to it
    bool paused;          // by the developer; the game's own pause is in the simulation
    bool resumes_on_save; // it was paused by an error, or by a drag of the timeline
    bool draw_failed;
    bool quitting;
    int exit_code;

    uint64_t frames_saved;
    sn_timestep timestep;
    double slow_motion;
    sn_tick_profile profile; // of the last tick
    trace trace;
    struct display *display;
} host;

static inline host *host_of(lua_State *L)
{
    return game_of(L)->host;
}

static inline uint64_t host_tick(const host *self)
{
    return sn_simulation_tick(self->game.simulation);
}

static inline double host_tick_rate(const host *self)
{
    return sn_simulation_get_settings(self->game.simulation).tick_rate;
}

// Makes a host with an empty simulation and no Lua state. The options must outlive it.
host *host_create(host_mode mode, const game_files *files, const options *given, sn_error *error);
void host_destroy(host *self);

// The next three push a message on the game's main thread when they fail.

// Empties the heap, and opens a Lua state with the whole API in it.
bool host_open_lua(host *self);
// Runs the top level of the main file.
bool host_run_main(host *self);
// Calls sinew.load.
bool host_load(host *self);

// Calls sinew.load with the list on top of the stack, which it pops. Errors pass through.
void call_load_with(lua_State *L);

// Each adds the host's own part of the API to the table `sinew`, which is on top of the stack.
void open_game(lua_State *L);
void open_storage(lua_State *L);
void open_tests(lua_State *L);

void host_set_files(host *self, const game_files *files);

// Pushes sinew[name] if the game has set it, or else pushes nothing and returns false.
bool push_callback(lua_State *L, const char *name);

// Calls one of the game's callbacks, if it has set it, with no arguments. A failure pushes its message.
bool call_callback(lua_State *L, const char *name);

// Values from outside the simulation go through the journal. Ask host_recall first; if it has none, fetch the
// value and tell host_remember.
bool host_recall(host *self, const char *key, sn_reader *value);
void host_remember(host *self, const char *key, const void *data, size_t size);

// Runs the stages of one tick on the input that is queued. A failure pushes its message on `L`, and leaves
// the tick half done.
bool host_run_tick(host *self, lua_State *L);
