// Everything that enters a simulation from outside, kept so that any stretch of it can be run again.
//
// A journal is a row of moments: moment 0 is the loading of the game, and moment t + 1 is tick t. It lives
// outside the heap. All zero is an empty journal.
#pragma once

#include "core/bytes.h"
#include "simulation/pull.h"
#include "simulation/tunable.h"

#include <sinew/core/input_event.h>

// The letters are those of the recording format.
typedef enum sn_entry_kind {
    SN_ENTRY_INPUT = 'I',  // an input event
    SN_ENTRY_PULL = 'P',   // a body dragged with the mouse
    SN_ENTRY_VALUE = 'V',  // something that the game asked for, such as a saved game
    SN_ENTRY_TUNING = 'T', // a tuned value, changed after the moment's end
} sn_entry_kind;

typedef struct sn_journal_entry {
    uint64_t moment;
    size_t offset; // of its bytes
    uint32_t size;
    uint8_t kind;
    bool recalled; // this run of the moment has had the value
} sn_journal_entry;

typedef struct sn_journal {
    sn_writer entries; // of sn_journal_entry, ordered by moment
    sn_writer bytes;
    sn_writer digests; // a uint32_t for each moment
} sn_journal;

void sn_journal_free(sn_journal *journal);
uint64_t sn_journal_length(const sn_journal *journal); // in moments
bool sn_journal_failed(const sn_journal *journal);     // memory ran out, and something is missing

// Starts a run of a moment, which is an old one or the next.
void sn_journal_begin(sn_journal *journal, uint64_t moment);

// Forgets every moment from this one on.
void sn_journal_cut(sn_journal *journal, uint64_t moment);

void sn_journal_add_input(sn_journal *journal, uint64_t moment, const sn_input_event *event);
void sn_journal_add_pull(sn_journal *journal, uint64_t moment, const sn_pull *pull);
void sn_journal_add_value(sn_journal *journal, uint64_t moment, const char *key, const void *data,
                          size_t size);

// Replaces any changes to that value in later moments, which would undo this one.
void sn_journal_add_tuning(sn_journal *journal, uint64_t moment, const sn_tuning *change);

// Gives the moment's changes by their number, from 0. False past the last.
bool sn_journal_tuning(const sn_journal *journal, uint64_t moment, int number, sn_tuning *change);

bool sn_journal_has_tunings(const sn_journal *journal);

// Adds an entry in its stored form. Returns false, adding nothing, when it is malformed.
bool sn_journal_add_stored(sn_journal *journal, uint64_t moment, int kind, sn_reader stored);

// Finds the first value of this key that this run of the moment has not had yet.
bool sn_journal_recall(sn_journal *journal, uint64_t moment, const char *key, sn_reader *value);

// Queues the moment's input and applies its pull. Call it just before the tick begins.
void sn_journal_feed(const sn_journal *journal, uint64_t moment, sn_simulation *simulation);

// Pointers into a journal last until it is next changed.
const sn_journal_entry *sn_journal_entries(const sn_journal *journal, uint64_t moment, size_t *count);
sn_reader sn_journal_stored(const sn_journal *journal, const sn_journal_entry *entry);

// A short form of the simulation's hash at the end of a moment. It is never 0, which stands for "not known".
uint32_t sn_digest_of(uint64_t hash);
uint32_t sn_journal_digest(const sn_journal *journal, uint64_t moment);
void sn_journal_set_digest(sn_journal *journal, uint64_t moment, uint32_t digest);
