// Snapshots of the heap along a run. Any tick since the first of them can be reached by restoring the nearest
// one before it and running the journal from there.
#pragma once

#include <sinew/core/snapshot.h>

#include <stdint.h>

#define SN_DEFAULT_HISTORY_BUDGET ((size_t)256 << 20)

typedef struct sn_history sn_history;

// The store must outlive the history, whose budget counts all the bytes in it. NULL when memory has run out.
sn_history *sn_history_create(sn_snapshot_store *store, size_t budget);
void sn_history_destroy(sn_history *history);
void sn_history_clear(sn_history *history);

// Call it before running `tick`, with the heap as that tick finds it. It takes a snapshot when one is due.
// Running again through ticks that were edited the first time starts another future, and drops the old one.
void sn_history_before_tick(sn_history *history, uint64_t tick, double tick_rate);

// Call it with the time that the tick took: snapshots are spaced by the work of running from one to the next.
void sn_history_after_tick(sn_history *history, double seconds);

// The heap was changed between two ticks by something that the journal cannot repeat, such as a reload.
// Keeps it as the start of `tick`, and drops the snapshots from there on.
void sn_history_keep_edit(sn_history *history, uint64_t tick, double tick_rate);

// The journal has changed from `tick` on, so later snapshots no longer follow from it.
void sn_history_forget_after(sn_history *history, uint64_t tick);

// The earliest tick that can be reached. False when there is no snapshot yet.
bool sn_history_first_tick(const sn_history *history, uint64_t *tick);

// The tick of the latest snapshot at or before `tick`, or else of the first. There must be a snapshot.
uint64_t sn_history_nearest(const sn_history *history, uint64_t tick);

// Restores that snapshot.
void sn_history_restore(sn_history *history, uint64_t tick);
