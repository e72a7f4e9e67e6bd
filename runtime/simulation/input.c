// The queue of input events, and what applying them does to the controls.
#include "simulation/controls.h"
#include "simulation/input_state.h"

#include <math.h>
#include <string.h>

// A stick or trigger counts as down past the first of these, until it falls under the second.
#define PRESS_TRAVEL 0.5f
#define RELEASE_TRAVEL 0.4f
#define MAX_DEAD_ZONE 0.9f
#define MAX_PIXELS 1.0e6f

sn_input *sn_input_create(sn_heap *heap)
{
    sn_input *input = SN_HEAP_NEW(heap, sn_input, 1);
    input->dead_zone = 0.2f;
    input->viewport = (sn_input_vector){1280, 720};
    return input;
}

static float length_of(sn_input_vector v)
{
    return sqrtf(v.x * v.x + v.y * v.y);
}

sn_input_vector sn_input_vector_limit(sn_input_vector vector)
{
    // Dividing in double and rounding towards zero keeps the length from ending just above 1.
    double length = sqrt((double)vector.x * vector.x + (double)vector.y * vector.y);
    if (length <= 1)
        return vector;
    double x = vector.x / length, y = vector.y / length;
    vector = (sn_input_vector){(float)x, (float)y};
    if (fabs((double)vector.x) > fabs(x))
        vector.x = nextafterf(vector.x, 0);
    if (fabs((double)vector.y) > fabs(y))
        vector.y = nextafterf(vector.y, 0);
    return vector;
}

sn_input_vector sn_input_channel_vector(const sn_input *input, const sn_input_channel *channel)
{
    sn_input_vector sum = channel->script;
    float travel = length_of(channel->device);
    if (travel > input->dead_zone) {
        // Radial, and rescaled so that the output starts from zero at the dead zone's edge.
        float scale = (travel - input->dead_zone) / (1 - input->dead_zone) / travel;
        sum.x += channel->device.x * scale;
        sum.y += channel->device.y * scale;
    }
    return sn_input_vector_limit(sum);
}

// Updates down, pressed and released. Returns false if that makes the tick's second press or second release.
static bool settle(const sn_input *input, sn_input_channel *channel)
{
    float travel = length_of(sn_input_channel_vector(input, channel));
    bool down = travel > (channel->down ? RELEASE_TRAVEL : PRESS_TRAVEL);
    if (down == channel->down)
        return true;
    bool *edge = down ? &channel->pressed : &channel->released;
    bool first = !*edge;
    *edge = true;
    channel->down = down;
    return first;
}

sn_input_vector sn_input_event_position(const sn_input_event *event)
{
    if (event->type == SN_INPUT_AXIS)
        return sn_input_vector_limit((sn_input_vector){event->x, event->y});
    return (sn_input_vector){event->type == SN_INPUT_PRESS ? 1.0f : 0.0f, 0};
}

static bool move_control(sn_input *input, const sn_input_event *event)
{
    sn_input_channel *channel = &input->controls[event->control];
    if (event->control == SN_CONTROL_NONE) {
        int action = sn_input_find_action(input, event->text);
        if (action < 0)
            return true;
        channel = &input->actions[action].injected;
    }

    sn_input_channel moved = *channel;
    *(event->injected ? &moved.script : &moved.device) = sn_input_event_position(event);
    if (!settle(input, &moved))
        return false;

    *channel = moved;
    input->any_edges = true;
    if (moved.pressed && input->first_pressed == SN_CONTROL_NONE)
        input->first_pressed = event->control;
    return true;
}

// Releases what a device holds among `count` controls. What has to wait is released when it is called again.
static bool let_go(sn_input *input, int first, int count)
{
    bool all = true;
    for (int control = first; control < first + count; control++) {
        sn_input_event release = {.type = SN_INPUT_RELEASE, .control = (sn_control)control};
        if (length_of(input->controls[control].device) > 0 && !move_control(input, &release))
            all = false;
    }
    return all;
}

static bool append_text(sn_input *input, const char *text)
{
    size_t used = strlen(input->text), size = strlen(text) + 1;
    if (used + size > sizeof input->text)
        return false;
    memcpy(input->text + used, text, size);
    return true;
}

static sn_input_vector moved_by(sn_input_vector vector, const sn_input_event *event)
{
    return (sn_input_vector){vector.x + event->x, vector.y + event->y};
}

// Returns false when the event has to wait for the next tick.
static bool apply(sn_input *input, const sn_input_event *event)
{
    switch (event->type) {
    case SN_INPUT_POINTER:
        input->mouse = (sn_input_vector){event->x, event->y};
        return true;
    case SN_INPUT_MOTION:
        input->mouse_delta = moved_by(input->mouse_delta, event);
        return true;
    case SN_INPUT_WHEEL:
        input->wheel = moved_by(input->wheel, event);
        return true;
    case SN_INPUT_RESIZE:
        input->viewport = (sn_input_vector){event->x, event->y};
        return true;
    case SN_INPUT_TEXT:
        return append_text(input, event->text);
    case SN_INPUT_FOCUS_LOST:
        return let_go(input, 0, SN_CONTROL_COUNT);
    case SN_INPUT_PAD:
        input->pads[event->control] = event->x != 0;
        return event->x != 0 || let_go(input, sn_pad_control(event->control, 0), SN_PAD_CONTROLS);
    default:
        return move_control(input, event);
    }
}

static void forget_edges(sn_input *input)
{
    for (int i = 0; i < SN_CONTROL_COUNT; i++)
        input->controls[i].pressed = input->controls[i].released = false;
    for (int i = 0; i < input->action_count; i++)
        input->actions[i].injected.pressed = input->actions[i].injected.released = false;
    input->first_pressed = SN_CONTROL_NONE;
    input->any_edges = false;
}

void sn_input_latch(sn_input *input)
{
    if (input->any_edges)
        forget_edges(input);
    input->mouse_delta = input->wheel = (sn_input_vector){0, 0};
    input->text[0] = '\0';

    // Everything behind an event that waits also waits, so the order of events never changes.
    int applied = 0;
    while (applied < input->queued && apply(input, &input->queue[applied]))
        applied++;
    input->queued -= applied;
    memmove(input->queue, input->queue + applied, (size_t)input->queued * sizeof *input->queue);
}

bool sn_input_event_valid(const sn_input_event *event)
{
    if (event->type >= SN_INPUT_EVENT_TYPE_COUNT || event->control >= SN_CONTROL_COUNT)
        return false;
    if (!(fabsf(event->x) <= MAX_PIXELS && fabsf(event->y) <= MAX_PIXELS))
        return false;
    if (event->type == SN_INPUT_PAD && (event->control < 1 || event->control > SN_MAX_PADS))
        return false;
    if (event->type == SN_INPUT_RESIZE && (event->x < 1 || event->y < 1))
        return false;
    return memchr(event->text, '\0', sizeof event->text) != NULL;
}

bool sn_input_queue(sn_input *input, const sn_input_event *event, sn_error *error)
{
    if (!sn_input_event_valid(event))
        return sn_fail(error, "the input event is malformed, or a value is beyond %g", (double)MAX_PIXELS);
    if (input->queued == SN_MAX_QUEUED_INPUT)
        return sn_fail(error, "%d input events are already waiting for the next tick", input->queued);
    input->queue[input->queued++] = *event;
    return true;
}

bool sn_input_set_dead_zone(sn_input *input, float fraction, sn_error *error)
{
    if (!(fraction >= 0 && fraction <= MAX_DEAD_ZONE))
        return sn_fail(error, "the dead zone must be from 0 to %g, not %g", (double)MAX_DEAD_ZONE,
                       (double)fraction);
    input->dead_zone = fraction;
    return true;
}

float sn_input_dead_zone(const sn_input *input)
{
    return input->dead_zone;
}

sn_input_vector sn_input_mouse(const sn_input *input)
{
    return input->mouse;
}

sn_input_vector sn_input_mouse_delta(const sn_input *input)
{
    return input->mouse_delta;
}

sn_input_vector sn_input_wheel(const sn_input *input)
{
    return input->wheel;
}

sn_input_vector sn_input_viewport(const sn_input *input)
{
    return input->viewport;
}

const char *sn_input_text(const sn_input *input)
{
    return input->text;
}

bool sn_input_pad_connected(const sn_input *input, int pad)
{
    return pad >= 1 && pad <= SN_MAX_PADS && input->pads[pad];
}

sn_control sn_input_first_pressed(const sn_input *input)
{
    return input->first_pressed;
}

void sn_input_capture_mouse(sn_input *input, bool on)
{
    input->mouse_captured = on;
}

bool sn_input_mouse_captured(const sn_input *input)
{
    return input->mouse_captured;
}
