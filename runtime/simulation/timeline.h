// What the main loop and the timeline on screen share. The loop fills in the history and shows it to the
// overlay each frame; the overlay answers through the controls, which the loop obeys before the next tick.
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef enum sn_mark_kind { SN_MARK_RELOAD, SN_MARK_HAND_OFF, SN_MARK_ERROR } sn_mark_kind;

typedef struct sn_mark {
    uint64_t tick;
    sn_mark_kind kind;
} sn_mark;

// What one tick cost.
typedef struct sn_tick_profile {
    float script_ms, animation_ms, physics_ms, collector_ms, history_ms;
    uint64_t garbage_bytes; // allocated by Lua during the tick
    uint64_t lua_bytes, heap_bytes, history_bytes;
} sn_tick_profile;

enum { SN_PROFILE_TICKS = 240 };

typedef struct sn_timeline {
    // The history, for the overlay to read.
    uint64_t first_tick, last_tick; // every tick from one to the other can be reached
    const sn_mark *marks;           // oldest first
    int mark_count;
    sn_tick_profile profiles[SN_PROFILE_TICKS]; // a ring: the newest is at (profile_count - 1) % its size
    uint64_t profile_count;

    // The controls, for the overlay to set.
    bool paused;
    float speed;  // slow motion, on top of the game's own time scale; 1 is normal
    bool seeking; // go to seek_tick; one past the current tick is a single step, also at the end of history
    uint64_t seek_tick;
    bool edited; // the overlay changed the simulation, as by pulling a body
} sn_timeline;
