// Turns SDL's keyboard, mouse, controller and window events into input events.
#pragma once

#include <sinew/core/input_event.h>

typedef struct sn_events sn_events;

// Starts SDL's event and controller subsystems. A machine without controller support still gets the rest.
sn_events *sn_events_open(void);
void sn_events_close(sn_events *events);

// What editing text needs to know of a key's press, beyond its place on the keyboard.
typedef struct sn_stroke {
    bool is_repeat, shift, control; // Ctrl with Alt, which types characters on some keyboards, is not control
    char letter;                    // printed on the key, from 'a' to 'z'; else 0
} sn_stroke;

// Gives the next event, or false when none is waiting. The stroke is all zero unless the event is a key's
// press. A key that is held gives more presses, as repeats.
bool sn_events_poll(sn_events *events, sn_input_event *event, sn_stroke *stroke);

// Calls `take` with the text on the clipboard.
void sn_events_paste(void (*take)(void *user, const char *text), void *user);

// Whether the player has asked to close the window.
bool sn_events_quit_requested(const sn_events *events);

// An input method, as for Japanese, takes letter keys for itself. So it is on only while somebody wants text.
void sn_events_want_text(sn_events *events, bool wanted);

// Sets a controller's heavy and light motors, from 0 to 1. They stop soon unless this is called again, so a
// game that hangs leaves none running. Does nothing for one that is not plugged in, or has no motors.
void sn_events_rumble(sn_events *events, int number, float low, float high);

// Hides the pointer and keeps it in the window, reporting its motion alone.
void sn_events_capture_mouse(bool on);
