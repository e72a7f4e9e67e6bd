// What sinew.tune has been asked for, and the values that stand in for its defaults. It is in the heap, so it
// rewinds.
#pragma once

#include "core/array.h"
#include "simulation/journal.h"

typedef struct tunable {
    sn_tunable plain;
    bool is_offered; // the game has asked for it, and no save has taken the call away

    char file[256]; // of the first call, within the game's folder; empty if that is in no file
    int line;
    bool is_in_several_files;
    bool is_read_at_top_level, is_read_in_play;
    uint32_t read_version, tuned_version; // of the code, when it was last read and last tuned
} tunable;

typedef struct tunables {
    SN_ARRAY(tunable) all;
    uint32_t code_version; // counts saves, from 1

    // The journal's changes that have been made: those before this moment, and this many of its own.
    uint64_t moment;
    int applied;
} tunables;

// NULL if there is none of that name.
tunable *tunables_find(tunables *self, const char *name);

// Returns the value that has changed. It is kept even if the game has yet to ask for it, as in a replay that
// draws nothing. NULL if there is no room.
tunable *tunables_set(tunables *self, sn_heap *heap, const sn_tuning *change);

// Whether it differs from the default.
bool tunable_is_tuned(const tunable *self);

// Adds the tuned values to the first moment of a new journal, where the game finds them as it loads.
void tunables_hand_on(const tunables *self, sn_journal *journal);
