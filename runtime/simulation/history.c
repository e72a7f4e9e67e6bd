#include "simulation/history.h"

#include "core/assert.h"
#include "core/system.h"

#include <stdlib.h>
#include <string.h>

// A snapshot is due once the ticks since the last have cost this much, which bounds the time of a seek...
#define WORK_BETWEEN_SNAPSHOTS 0.05
// ...and also this many times what that snapshot cost, which bounds the share of time spent on history.
#define WORK_PER_SNAPSHOT_COST 30
// The estimate of that cost grows by at most this each time, so that one stall does not leave a long gap.
#define COST_GROWTH 1.5
// Ticks that cost almost nothing still get one this often, in simulated seconds.
#define LONGEST_GAP 10.0
// Over budget, what is older than this goes first; after that the rest is thinned out.
#define PROTECTED_SECONDS 30.0
// Nothing older than this is kept, so that memory stays level however small the game is.
#define KEPT_SECONDS 600.0

enum { MAX_SNAPSHOTS = 4096 };

typedef struct keyframe {
    sn_snapshot *snapshot;
    uint64_t tick;
    bool edited; // running from the one before does not lead here, so it cannot be thinned out
} keyframe;

struct sn_history {
    sn_snapshot_store *store;
    size_t budget;
    double work;          // seconds of ticks since a snapshot was taken, restored or passed
    double snapshot_cost; // seconds
    int count;
    keyframe frames[MAX_SNAPSHOTS + 1]; // by tick
};

sn_history *sn_history_create(sn_snapshot_store *store, size_t budget)
{
    sn_history *history = calloc(1, sizeof *history);
    if (history) {
        history->store = store;
        history->budget = budget;
    }
    return history;
}

static void drop_from(sn_history *history, uint64_t tick)
{
    while (history->count > 0 && history->frames[history->count - 1].tick >= tick)
        sn_snapshot_release(history->store, history->frames[--history->count].snapshot);
}

void sn_history_clear(sn_history *history)
{
    drop_from(history, 0);
}

void sn_history_destroy(sn_history *history)
{
    if (history)
        sn_history_clear(history);
    free(history);
}

static void drop(sn_history *history, int index)
{
    SN_ASSERT(index >= 0 && index < history->count);
    keyframe *frame = &history->frames[index];
    sn_snapshot_release(history->store, frame->snapshot);
    history->count--;
    memmove(frame, frame + 1, (size_t)(history->count - index) * sizeof *frame);
}

// The latest at or before the tick, or else the first.
static int nearest(const sn_history *history, uint64_t tick)
{
    SN_ASSERT(history->count > 0);
    int index = history->count - 1;
    while (index > 0 && history->frames[index].tick > tick)
        index--;
    return index;
}

// The snapshot that leaves the smallest gap; failing that, the oldest.
static int least_missed(const sn_history *history)
{
    int best = 0;
    uint64_t smallest = UINT64_MAX;
    for (int i = 1; i + 1 < history->count; i++) {
        uint64_t gap = history->frames[i + 1].tick - history->frames[i - 1].tick;
        if (!history->frames[i].edited && gap < smallest) {
            best = i;
            smallest = gap;
        }
    }
    return best;
}

static void trim(sn_history *history, uint64_t tick, double tick_rate)
{
    while (history->count > 1) {
        double reach_without_oldest = ((double)tick - (double)history->frames[1].tick) / tick_rate;
        bool full =
            history->count > MAX_SNAPSHOTS || sn_snapshot_store_bytes(history->store) > history->budget;
        if (reach_without_oldest >= (full ? PROTECTED_SECONDS : KEPT_SECONDS))
            drop(history, 0);
        else if (full)
            drop(history, least_missed(history));
        else
            break;
    }
}

// Adds a snapshot after all the others.
static void take(sn_history *history, uint64_t tick, double tick_rate, bool edited)
{
    SN_ASSERT(history->count <= MAX_SNAPSHOTS);
    SN_ASSERT(history->count == 0 || history->frames[history->count - 1].tick < tick);
    double start = sn_clock_seconds();
    sn_snapshot *snapshot = sn_snapshot_take(history->store);
    if (!snapshot) {
        sn_warn("there is no memory left for history, which starts again from here");
        sn_history_clear(history);
        snapshot = sn_snapshot_take(history->store);
    }
    if (snapshot)
        history->frames[history->count++] = (keyframe){snapshot, tick, edited};
    trim(history, tick, tick_rate);
    // The first copies the whole heap into cold memory, and says nothing of what the others will cost.
    double cost = history->count > 1 ? sn_clock_seconds() - start : 0;
    double believable = history->snapshot_cost > 0 ? COST_GROWTH * history->snapshot_cost : cost;
    history->snapshot_cost = cost < believable ? cost : believable;
    history->work = 0;
}

void sn_history_before_tick(sn_history *history, uint64_t tick, double tick_rate)
{
    if (history->count == 0) {
        take(history, tick, tick_rate, true);
        return;
    }
    int index = nearest(history, tick);
    if (index + 1 < history->count) {
        const keyframe *next = &history->frames[index + 1];
        if (next->edited && next->tick == tick + 1)
            drop_from(history, next->tick);
        history->work = 0;
        return;
    }
    uint64_t gap = tick - history->frames[index].tick;
    bool worth_it = history->work >= WORK_BETWEEN_SNAPSHOTS &&
                    history->work >= WORK_PER_SNAPSHOT_COST * history->snapshot_cost;
    if (gap > 0 && (worth_it || (double)gap >= LONGEST_GAP * tick_rate))
        take(history, tick, tick_rate, false);
    else
        sn_snapshot_store_prepare(history->store);
}

void sn_history_after_tick(sn_history *history, double seconds)
{
    history->work += seconds;
}

void sn_history_keep_edit(sn_history *history, uint64_t tick, double tick_rate)
{
    drop_from(history, tick);
    take(history, tick, tick_rate, true);
}

bool sn_history_first_tick(const sn_history *history, uint64_t *tick)
{
    *tick = history->count > 0 ? history->frames[0].tick : 0;
    return history->count > 0;
}

uint64_t sn_history_nearest(const sn_history *history, uint64_t tick)
{
    return history->frames[nearest(history, tick)].tick;
}

void sn_history_restore(sn_history *history, uint64_t tick)
{
    sn_snapshot_restore(history->store, history->frames[nearest(history, tick)].snapshot);
    history->work = 0;
}

void sn_history_forget_after(sn_history *history, uint64_t tick)
{
    drop_from(history, tick + 1);
}
