// Hands a window's events to the overlays and to the player's queue.
#pragma once

#include "host/play/player.h"
#include "platform/events.h"
#include "platform/window.h"
#include "render/overlays.h"

typedef struct input_route {
    sn_overlays *overlays; // offered each event first; NULL in a packed game
    player *player;
    bool listening; // false while paused or replaying, when the player only notes what is held
} input_route;

// Takes the events that are waiting, up to one that gives the console a wish. Alt-Enter toggles full screen.
void window_input_read(sn_window *window, sn_events *events, const input_route *route);

// Tells the player of the window's size if it has not heard: SDL sends no event for the size that a window
// opens with.
void window_input_read_size(sn_window *window, const input_route *route);
