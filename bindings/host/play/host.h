// What a game's scripts can read and set in the program that runs them. It is outside the heap, so a rewind
// leaves it alone.
#pragma once

#include "host/options.h"
#include "host/play/tunables.h"
#include "render/overlays.h"
#include "simulation/journal.h"
#include "support/game.h"

#define MAX_WINDOW_SIZE 8192

// What the game has asked of its host. It is in the heap, so it rewinds.
typedef struct game_settings {
    char title[256];
    char identity[256]; // names the folder of its saved games
    int width, height;
    int max_ticks_per_frame;
    double time_scale;
} game_settings;

typedef enum storage_mode {
    STORAGE_ON_DISK,
    STORAGE_READ_ONLY, // a replay never writes or deletes a saved game
    STORAGE_IN_LUA,    // a test's saved games end with its Lua state
} storage_mode;

typedef enum test_phase { TESTS_OFF, TESTS_DECLARING, TESTS_RUNNING } test_phase;

typedef struct host {
    game_settings *settings;
    tunables *tunables;
    const char *game_name; // the title and the identity, unless the settings have them
    storage_mode storage;
    test_phase tests;

    sn_journal *journal; // NULL unless a moment is running, and the journal is being kept
    uint64_t moment;     // of the journal: the one that is running, or that ran last

    bool ticking;            // the stages of a tick are running
    sn_tick_profile profile; // of the last tick
    int exit_code;           // NOT_GIVEN until something asks to quit
} host;

static inline host *host_of(lua_State *L)
{
    return game_of(L)->host;
}

static inline bool host_is_quitting(const host *self)
{
    return self->exit_code != NOT_GIVEN;
}

// Asks to quit with success, unless an exit code has already been given.
void host_quit(host *self);

// Values from outside the simulation go through the journal. Ask host_recall first; if it has none, fetch the
// value and tell host_remember.
bool host_recall(host *self, const char *key, sn_reader *value);
void host_remember(host *self, const char *key, const void *data, size_t size);
