// Carries what the player does to the journal, and decides when it replaces input that is being replayed.
#pragma once

#include "simulation/journal.h"

enum { PLAYER_MAX_WAITING = 256 };

// Start from all zero.
typedef struct player {
    sn_input_event waiting[PLAYER_MAX_WAITING]; // for the next tick
    int waiting_count;
    sn_input_vector held[SN_CONTROL_COUNT]; // what the devices are doing now, whichever tick is shown
    bool pads[SN_MAX_PADS + 1];
    sn_input_vector pointer, viewport;
    bool took_over; // something deliberate is waiting
    bool in_step;   // the simulation has had every event that led to `held`
} player;

// Takes an event from a device. While the game is not `running`, it only notes what is held.
void player_add(player *self, const sn_input_event *event, bool running);

// Takes events from the console, which always count as deliberate. False when there is no room for them.
bool player_inject(player *self, const sn_input_event *events, int count);

// Drops what is waiting, because the next tick is no longer the one that it was meant for.
void player_discard(player *self);

// Moves what is waiting into a new moment, with whatever else brings `input` in line with the devices.
void player_commit(player *self, const sn_input *input, sn_journal *journal, uint64_t moment);
