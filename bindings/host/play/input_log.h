// The journal of a run, with the recording that it is replayed from and the one that it is written to.
#pragma once

#include "host/play/player.h"
#include "host/play/record_file.h"
#include "support/game.h"

typedef enum replay_state {
    REPLAY_OFF,       // there is no replay, or it has ended, or the player or an edit has taken over
    REPLAY_CHECKED,   // every hash so far has matched the recording
    REPLAY_UNCHECKED, // the recording is of another simulation version, so only its inputs are used
    REPLAY_DIVERGED,  // a hash has differed. This lasts for the rest of the run.
} replay_state;

// Start from all zero.
typedef struct input_log {
    sn_journal journal;
    bool is_kept; // otherwise the journal holds only the running tick
    replay_state replay;
    record_file recording;
} input_log;

// Takes over the recording's journal. If its hashes cannot be checked, says so.
void input_log_start_replay(input_log *self, sn_recording *recording, const char *path);
void input_log_stop_replay(input_log *self);
bool input_log_is_replaying(const input_log *self);

// The last tick that the journal's input leads to, or `now` if that is later.
uint64_t input_log_last_tick(const input_log *self, uint64_t now);

// A moment is the loading of the game, or one tick. Each begins with one of these.
void input_log_begin_load(input_log *self, game *running);
// Queues the tick's input. The journal's input plays on until it runs out, the player gives some, or a body
// is dragged. Returns true when the input is new, and whatever followed this tick has been forgotten.
bool input_log_begin_tick(input_log *self, game *running, player *devices, const sn_pull *pull);

// Checks the moment against the replay, and adds it to the recording. Returns false, after reporting it, if
// the replay has diverged in this moment.
bool input_log_end_moment(input_log *self, game *running, bool succeeded);

// Call it after adding to a moment that has ended: stops the replay, and brings the recording up to date.
void input_log_amend(input_log *self, uint64_t moment);

// If the replay has reached its last tick, reports that and stops it.
bool input_log_finish_replay(input_log *self, uint64_t now);
