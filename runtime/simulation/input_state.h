// The inside of sn_input, shared by the event queue (input.c) and by names and actions (actions.c).
#pragma once

#include <sinew/core/heap.h>
#include <sinew/simulation/input.h>

enum { SN_MAX_ACTIONS = 128, SN_MAX_QUEUED_INPUT = 512, SN_MAX_TEXT_PER_TICK = 256 };

// A control, or what scripts have injected into an action. Devices and scripts hold it independently.
typedef struct sn_input_channel {
    sn_input_vector device, script; // a held button is {1, 0}
    bool down, pressed, released;
} sn_input_channel;

// One control, or four directions: forward, left, back, right.
typedef struct sn_input_source {
    sn_control controls[4];
} sn_input_source;

typedef struct sn_action {
    char name[SN_INPUT_TEXT_SIZE];
    sn_input_channel injected;
    int source_count;
    sn_input_source sources[SN_MAX_ACTION_SOURCES];
} sn_action;

struct sn_input {
    sn_input_vector mouse, mouse_delta, wheel, viewport;
    float dead_zone;
    bool mouse_captured;
    bool any_edges; // some channel has `pressed` or `released` set
    bool pads[SN_MAX_PADS + 1];
    sn_control first_pressed;
    int action_count, queued;
    char text[SN_MAX_TEXT_PER_TICK];
    sn_input_event queue[SN_MAX_QUEUED_INPUT];
    sn_input_channel controls[SN_CONTROL_COUNT];
    sn_action actions[SN_MAX_ACTIONS];
};

sn_input *sn_input_create(sn_heap *heap);

// Starts a tick: forgets the last one's presses, and applies the queue.
void sn_input_latch(sn_input *input);

// Whether an event from anywhere, such as a recording, is safe to queue.
bool sn_input_event_valid(const sn_input_event *event);

// Where a press, a release or an axis event puts its control.
sn_input_vector sn_input_event_position(const sn_input_event *event);

// The events that sn_input_inject queues, for a caller that must journal them first. Returns how many, or 0.
int sn_input_injection(const sn_input *input, sn_input_event_type type, const char *name,
                       sn_input_vector value, sn_input_event events[4], sn_error *error);

// Queues all of the events, or none.
bool sn_input_queue_all(sn_input *input, const sn_input_event *events, int count, sn_error *error);

enum { SN_SOURCE_NAME_SIZE = 128 };

// A name that sn_input_bind takes for the same source.
void sn_input_source_name(const sn_input_source *source, char name[SN_SOURCE_NAME_SIZE]);

// The action's index, or -1.
int sn_input_find_action(const sn_input *input, const char *name);

// Where the channel points: the device past its dead zone, plus the script.
sn_input_vector sn_input_channel_vector(const sn_input *input, const sn_input_channel *channel);

// Shortens a vector that is longer than 1.
sn_input_vector sn_input_vector_limit(sn_input_vector vector);
