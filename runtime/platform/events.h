// Turns SDL's keyboard, mouse, controller and window events into input events.
#pragma once

#include <sinew/core/input_event.h>

typedef struct sn_events sn_events;

// Starts SDL's event and controller subsystems. A machine without controller support still gets the rest.
sn_events *sn_events_open(void);
void sn_events_close(sn_events *events);

// Gives the next event, or false when none is waiting. Key repeats are left out.
bool sn_events_poll(sn_events *events, sn_input_event *event);

// Whether the player has asked to close the window.
bool sn_events_quit_requested(const sn_events *events);

// Hides the pointer and keeps it in the window, reporting its motion alone.
void sn_events_capture_mouse(bool on);
