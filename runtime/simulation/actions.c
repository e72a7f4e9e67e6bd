// Input by name: actions, the sources that they are bound to, and what scripts inject into either.
#include "core/hint.h"
#include "simulation/controls.h"
#include "simulation/input_state.h"

#include <stdio.h>
#include <string.h>

enum { FORWARD, LEFT, BACK, RIGHT, DIRECTIONS };

static const struct {
    const char *name, *controls;
} groups[] = {
    {"wasd", "w a s d"},
    {"arrows", "up left down right"},
    {"pad:dpad", "pad:dpad_up pad:dpad_left pad:dpad_down pad:dpad_right"},
    {"pad1:dpad", "pad1:dpad_up pad1:dpad_left pad1:dpad_down pad1:dpad_right"},
    {"pad2:dpad", "pad2:dpad_up pad2:dpad_left pad2:dpad_down pad2:dpad_right"},
    {"pad3:dpad", "pad3:dpad_up pad3:dpad_left pad3:dpad_down pad3:dpad_right"},
    {"pad4:dpad", "pad4:dpad_up pad4:dpad_left pad4:dpad_down pad4:dpad_right"},
};

enum { GROUP_COUNT = sizeof groups / sizeof *groups };

static bool find_directions(const char *names, sn_input_source *source)
{
    for (int i = 0; i < DIRECTIONS; i++) {
        char name[SN_CONTROL_NAME_SIZE] = {0};
        size_t length = strcspn(names, " ");
        if (length >= sizeof name)
            return false;
        memcpy(name, names, length);
        source->controls[i] = sn_control_find(name);
        if (source->controls[i] == SN_CONTROL_NONE)
            return false;
        names += length + strspn(names + length, " ");
    }
    return *names == '\0';
}

static bool find_source(const char *name, sn_input_source *source)
{
    *source = (sn_input_source){{sn_control_find(name)}};
    if (source->controls[0] != SN_CONTROL_NONE)
        return true;
    for (int i = 0; i < GROUP_COUNT; i++)
        if (strcmp(name, groups[i].name) == 0)
            return find_directions(groups[i].controls, source);
    return find_directions(name, source);
}

static bool has_directions(const sn_input_source *source)
{
    return source->controls[LEFT] != SN_CONTROL_NONE;
}

void sn_input_source_name(const sn_input_source *source, char name[SN_SOURCE_NAME_SIZE])
{
    char parts[DIRECTIONS][SN_CONTROL_NAME_SIZE] = {""};
    for (int i = 0; i < DIRECTIONS; i++)
        sn_control_name(source->controls[i], parts[i]);
    snprintf(name, SN_SOURCE_NAME_SIZE, "%s", parts[0]);
    if (has_directions(source))
        snprintf(name, SN_SOURCE_NAME_SIZE, "%.31s %.31s %.31s %.31s", parts[0], parts[1], parts[2],
                 parts[3]);
    for (int i = 0; i < GROUP_COUNT; i++)
        if (strcmp(name, groups[i].controls) == 0)
            snprintf(name, SN_SOURCE_NAME_SIZE, "%s", groups[i].name);
}

// `input` is NULL where an action would not do.
static bool fail_unknown(const sn_input *input, const char *name, sn_error *error)
{
    char names[SN_CONTROL_COUNT][SN_CONTROL_NAME_SIZE];
    sn_hint hint = sn_hint_for(name);
    for (int control = 0; control < SN_CONTROL_COUNT; control++)
        if (sn_control_name((sn_control)control, names[control]))
            sn_hint_offer(&hint, names[control]);
    for (int i = 0; i < GROUP_COUNT; i++)
        sn_hint_offer(&hint, groups[i].name);
    for (int i = 0; input && i < input->action_count; i++)
        sn_hint_offer(&hint, input->actions[i].name);
    return sn_fail(error, "\"%.60s\" is not %s%s", name,
                   input ? "an action, a key or a button" : "a key or a button", sn_hint_text(&hint));
}

int sn_input_find_action(const sn_input *input, const char *name)
{
    for (int i = 0; i < input->action_count; i++)
        if (strcmp(input->actions[i].name, name) == 0)
            return i;
    return -1;
}

bool sn_input_bind(sn_input *input, const char *action, const char *const *sources, int count,
                   sn_error *error)
{
    int index = sn_input_find_action(input, action);
    sn_action bound = index < 0 ? (sn_action){0} : input->actions[index];
    if (!*action || strlen(action) >= sizeof bound.name)
        return sn_fail(error, "an action's name must have 1 to %zu bytes", sizeof bound.name - 1);
    if (count < 0 || count > SN_MAX_ACTION_SOURCES)
        return sn_fail(error, "an action may have up to %d sources", SN_MAX_ACTION_SOURCES);
    if (index < 0 && input->action_count == SN_MAX_ACTIONS)
        return sn_fail(error, "there may be up to %d actions", SN_MAX_ACTIONS);
    for (int i = 0; i < count; i++)
        if (!find_source(sources[i], &bound.sources[i]))
            return fail_unknown(NULL, sources[i], error);

    snprintf(bound.name, sizeof bound.name, "%s", action);
    bound.source_count = count;
    input->actions[index < 0 ? input->action_count++ : index] = bound;
    return true;
}

void sn_input_unbind(sn_input *input, const char *action)
{
    int index = sn_input_find_action(input, action);
    if (index >= 0)
        input->actions[index] = input->actions[--input->action_count];
}

// Several channels read as one.
typedef struct mix {
    sn_input_reading reading;
    bool held; // one of them has been down all through the tick, which hides the others' presses
} mix;

static sn_input_vector mix_channel(mix *sum, const sn_input *input, const sn_input_channel *channel)
{
    sum->reading.down |= channel->down;
    sum->reading.pressed |= channel->pressed;
    sum->reading.released |= channel->released;
    sum->held |= channel->down && !channel->pressed;
    return sn_input_channel_vector(input, channel);
}

static sn_input_vector add(sn_input_vector a, sn_input_vector b)
{
    return (sn_input_vector){a.x + b.x, a.y + b.y};
}

static sn_input_vector mix_control(mix *sum, const sn_input *input, sn_control control)
{
    sn_input_vector vector = mix_channel(sum, input, &input->controls[control]);
    if (sn_control_is_pad(control) && sn_control_pad(control) == 0)
        for (int pad = 1; pad <= SN_MAX_PADS; pad++)
            vector = add(vector, mix_channel(sum, input, &input->controls[control + pad * SN_PAD_CONTROLS]));
    return sn_input_vector_limit(vector);
}

static sn_input_vector mix_source(mix *sum, const sn_input *input, const sn_input_source *source)
{
    if (!has_directions(source))
        return mix_control(sum, input, source->controls[0]);
    float amounts[DIRECTIONS];
    for (int i = 0; i < DIRECTIONS; i++)
        amounts[i] = mix_control(sum, input, source->controls[i]).x;
    return (sn_input_vector){amounts[RIGHT] - amounts[LEFT], amounts[FORWARD] - amounts[BACK]};
}

bool sn_input_read(const sn_input *input, const char *name, sn_input_reading *reading, sn_error *error)
{
    mix sum = {0};
    sn_input_vector vector;
    sn_input_source source;
    int index = sn_input_find_action(input, name);
    if (index >= 0) {
        const sn_action *action = &input->actions[index];
        vector = mix_channel(&sum, input, &action->injected);
        for (int i = 0; i < action->source_count; i++)
            vector = add(vector, mix_source(&sum, input, &action->sources[i]));
    } else if (find_source(name, &source)) {
        vector = mix_source(&sum, input, &source);
    } else {
        return fail_unknown(input, name, error);
    }
    *reading = (sn_input_reading){.down = sum.reading.down,
                                  .pressed = sum.reading.pressed && !sum.held,
                                  .released = sum.reading.released && !sum.held,
                                  .vector = sn_input_vector_limit(vector)};
    return true;
}

static int inject_directions(const sn_input_source *source, sn_input_event event, sn_input_event events[4],
                             sn_error *error)
{
    if (event.type == SN_INPUT_PRESS)
        return sn_fail(error, "four directions cannot be pressed at once: set them to a vector");
    sn_input_vector to = sn_input_event_position(&event);
    const float amounts[DIRECTIONS] = {[FORWARD] = to.y, [LEFT] = -to.x, [BACK] = -to.y, [RIGHT] = to.x};
    for (int i = 0; i < DIRECTIONS; i++)
        events[i] = (sn_input_event){.type = SN_INPUT_AXIS,
                                     .injected = true,
                                     .control = source->controls[i],
                                     .x = amounts[i] > 0 ? amounts[i] : 0};
    return DIRECTIONS;
}

int sn_input_injection(const sn_input *input, sn_input_event_type type, const char *name,
                       sn_input_vector value, sn_input_event events[4], sn_error *error)
{
    sn_input_event event = {.type = (uint8_t)type, .injected = true, .x = value.x, .y = value.y};
    sn_input_source source = {0};
    if (type > SN_INPUT_AXIS || !sn_input_event_valid(&event))
        return sn_fail(error, "only a press, a release or a vector of reasonable size can be injected");
    if (sn_input_find_action(input, name) >= 0)
        snprintf(event.text, sizeof event.text, "%s", name);
    else if (!find_source(name, &source))
        return fail_unknown(input, name, error);
    if (has_directions(&source))
        return inject_directions(&source, event, events, error);
    event.control = source.controls[0];
    events[0] = event;
    return 1;
}

bool sn_input_queue_all(sn_input *input, const sn_input_event *events, int count, sn_error *error)
{
    int queued = input->queued;
    for (int i = 0; i < count; i++) {
        if (!sn_input_queue(input, &events[i], error)) {
            input->queued = queued;
            return false;
        }
    }
    return true;
}

bool sn_input_inject(sn_input *input, sn_input_event_type type, const char *name, sn_input_vector value,
                     sn_error *error)
{
    sn_input_event events[DIRECTIONS];
    int count = sn_input_injection(input, type, name, value, events, error);
    return count > 0 && sn_input_queue_all(input, events, count, error);
}
