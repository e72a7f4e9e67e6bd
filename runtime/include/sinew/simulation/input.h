// The player's input as one tick sees it. Events wait in a queue and take effect when the next tick begins.
// A second press or release of one control waits for a later tick, so that each is seen by exactly one.
#pragma once

#include <sinew/core/error.h>
#include <sinew/core/input_event.h>

typedef struct sn_input sn_input;

typedef struct sn_input_vector {
    float x, y;
} sn_input_vector;

// What a control or an action is doing during this tick.
typedef struct sn_input_reading {
    bool down, pressed, released;
    sn_input_vector vector; // x right and y forward, at most 1 long; a button or a trigger gives x alone
} sn_input_reading;

// False when the event is malformed or too many are waiting.
bool sn_input_queue(sn_input *input, const sn_input_event *event, sn_error *error);

// Queues a scripted press, release or axis movement of an action or a control.
bool sn_input_inject(sn_input *input, sn_input_event_type type, const char *name, sn_input_vector value,
                     sn_error *error);

// `name` is an action, a control ("w", "mouse:left", "pad:a", "pad2:left_stick") or a group of four
// directions ("wasd", "arrows", "pad:dpad"). An action hides a control of the same name.
bool sn_input_read(const sn_input *input, const char *name, sn_input_reading *reading, sn_error *error);

enum { SN_MAX_ACTION_SOURCES = 16 };

// Defines or rebinds an action. Each source is a control, a group, or four controls separated by spaces, in
// the order forward, left, back, right.
bool sn_input_bind(sn_input *input, const char *action, const char *const *sources, int count,
                   sn_error *error);
void sn_input_unbind(sn_input *input, const char *action);

// Sticks and triggers read zero up to this fraction of their travel, and rise smoothly from there.
bool sn_input_set_dead_zone(sn_input *input, float fraction, sn_error *error);
float sn_input_dead_zone(const sn_input *input);

sn_input_vector sn_input_mouse(const sn_input *input);       // pixels from the top left
sn_input_vector sn_input_mouse_delta(const sn_input *input); // pixels since the last tick
sn_input_vector sn_input_wheel(const sn_input *input);       // notches since the last tick
sn_input_vector sn_input_viewport(const sn_input *input);    // the window's size in pixels
const char *sn_input_text(const sn_input *input);            // typed since the last tick, UTF-8
bool sn_input_pad_connected(const sn_input *input, int pad); // pads count from 1

// The first control pressed during this tick, or SN_CONTROL_NONE: for "press a key" in a rebinding menu.
sn_control sn_input_first_pressed(const sn_input *input);

// The game's wish, which whoever owns the window carries out.
void sn_input_capture_mouse(sn_input *input, bool on);
bool sn_input_mouse_captured(const sn_input *input);
