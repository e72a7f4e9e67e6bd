#include "host/play/player.h"

#include "simulation/controls.h"
#include "simulation/input_state.h"

#include <string.h>

// A stick at rest never reaches this, so drift does not interrupt a replay.
#define DELIBERATE_TRAVEL 0.5f

// These keys switch to the editor and back.
static bool switches_windows(sn_control control)
{
    static const char *const names[] = {"tab", "left_alt", "right_alt", "left_gui", "right_gui"};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++)
        if (control == sn_control_find(names[i]))
            return true;
    return false;
}

static bool is_deliberate(const sn_input_event *event)
{
    if (event->type == SN_INPUT_AXIS)
        return event->x * event->x + event->y * event->y > DELIBERATE_TRAVEL * DELIBERATE_TRAVEL;
    return event->type == SN_INPUT_PRESS && !switches_windows(event->control);
}

static void note(player *self, const sn_input_event *event)
{
    sn_input_vector vector = {event->x, event->y};
    switch (event->type) {
    case SN_INPUT_PRESS:
    case SN_INPUT_RELEASE:
    case SN_INPUT_AXIS:
        self->held[event->control] = sn_input_event_position(event);
        break;
    case SN_INPUT_POINTER:
        self->pointer = vector;
        break;
    case SN_INPUT_RESIZE:
        self->viewport = vector;
        break;
    case SN_INPUT_FOCUS_LOST:
        memset(self->held, 0, sizeof self->held);
        break;
    case SN_INPUT_PAD:
        self->pads[event->control] = event->x != 0;
        memset(self->held + sn_pad_control(event->control, 0), 0, SN_PAD_CONTROLS * sizeof *self->held);
        break;
    default:
        break;
    }
}

// A mouse reports hundreds of times a second; each tick needs only the last position and the summed motion.
static bool merge(player *self, const sn_input_event *event)
{
    if (event->type != SN_INPUT_POINTER && event->type != SN_INPUT_MOTION)
        return false;
    for (int i = self->waiting_count - 1; i >= 0; i--) {
        sn_input_event *earlier = &self->waiting[i];
        if (earlier->type != SN_INPUT_POINTER && earlier->type != SN_INPUT_MOTION)
            return false;
        if (earlier->type != event->type)
            continue;
        sn_input_event merged = *event;
        if (event->type == SN_INPUT_MOTION) {
            merged.x += earlier->x;
            merged.y += earlier->y;
        }
        if (!sn_input_event_valid(&merged))
            return false;
        *earlier = merged;
        return true;
    }
    return false;
}

void player_add(player *self, const sn_input_event *event, bool running)
{
    if (!sn_input_event_valid(event))
        return;
    note(self, event);
    if (running && merge(self, event))
        return;
    if (!running || self->waiting_count == PLAYER_MAX_WAITING) {
        self->in_step = false;
        return;
    }
    self->waiting[self->waiting_count++] = *event;
    self->took_over |= is_deliberate(event);
}

bool player_inject(player *self, const sn_input_event *events, int count)
{
    if (self->waiting_count + count > PLAYER_MAX_WAITING)
        return false;
    memcpy(self->waiting + self->waiting_count, events, (size_t)count * sizeof *events);
    self->waiting_count += count;
    self->took_over = true;
    return true;
}

void player_discard(player *self)
{
    self->waiting_count = 0;
    self->took_over = self->in_step = false;
}

static bool differ(sn_input_vector a, sn_input_vector b)
{
    return a.x != b.x || a.y != b.y;
}

static void add(sn_journal *journal, uint64_t moment, sn_input_event_type type, int control,
                sn_input_vector at)
{
    sn_input_event event = {.type = (uint8_t)type, .control = (sn_control)control, .x = at.x, .y = at.y};
    sn_journal_add_input(journal, moment, &event);
}

// Where the waiting events will leave a control that is now at `position`.
static sn_input_vector after_waiting(const player *self, int control, sn_input_vector position)
{
    for (int i = 0; i < self->waiting_count; i++) {
        const sn_input_event *event = &self->waiting[i];
        if (!event->injected && event->control == control && event->type <= SN_INPUT_AXIS)
            position = sn_input_event_position(event);
    }
    return position;
}

// After a pause, a rewind or a replay, the keys that are down in the simulation may differ from those on the
// devices.
static void catch_up(const player *self, const sn_input *input, sn_journal *journal, uint64_t moment)
{
    for (int pad = 1; pad <= SN_MAX_PADS; pad++)
        if (self->pads[pad] != input->pads[pad])
            add(journal, moment, SN_INPUT_PAD, pad, (sn_input_vector){self->pads[pad], 0});
    for (int control = 1; control < SN_CONTROL_COUNT; control++) {
        sn_input_vector held = self->held[control];
        if (!differ(held, after_waiting(self, control, input->controls[control].device)))
            continue;
        sn_input_event_type button = held.x != 0 ? SN_INPUT_PRESS : SN_INPUT_RELEASE;
        add(journal, moment, sn_control_is_analog((sn_control)control) ? SN_INPUT_AXIS : button, control,
            held);
    }
    if (self->viewport.x == 0)
        return; // there is no window
    if (differ(self->viewport, input->viewport))
        add(journal, moment, SN_INPUT_RESIZE, 0, self->viewport);
    if (differ(self->pointer, input->mouse))
        add(journal, moment, SN_INPUT_POINTER, 0, self->pointer);
}

void player_commit(player *self, const sn_input *input, sn_journal *journal, uint64_t moment)
{
    for (int i = 0; i < self->waiting_count; i++)
        sn_journal_add_input(journal, moment, &self->waiting[i]);
    if (!self->in_step)
        catch_up(self, input, journal, moment);
    player_discard(self);
    self->in_step = true;
}
