#include "platform/events.h"

#include "platform/sdl.h"

#include <stdlib.h>

typedef struct pad {
    SDL_GameController *controller; // NULL for a free number
    SDL_JoystickID id;
    float axes[SDL_CONTROLLER_AXIS_MAX]; // SDL reports a stick one axis at a time
} pad;

struct sn_events {
    pad pads[SN_MAX_PADS];
    Uint32 subsystems;
    bool quit_requested, wants_text;
    bool has_motion; // one mouse movement gives two events: the second waits here
    sn_input_event motion;
};

// Plain characters still come, so that none is lost in the frame before somebody asks for them. Not so where
// the environment names an input method for X11: SDL feeds that whenever text events are on.
static void stop_input_method(void)
{
    SDL_StopTextInput();
    if (!SDL_getenv("XMODIFIERS") && !SDL_getenv("SDL_IM_MODULE"))
        SDL_EventState(SDL_TEXTINPUT, SDL_ENABLE);
}

sn_events *sn_events_open(void)
{
    sn_events *events = calloc(1, sizeof *events);
    if (!events)
        return NULL;
    // By place and not by label, so that pad:a is the bottom button on Nintendo's controllers too.
    SDL_SetHint(SDL_HINT_GAMECONTROLLER_USE_BUTTON_LABELS, "0");
    const Uint32 wanted[] = {SDL_INIT_EVENTS, SDL_INIT_GAMECONTROLLER};
    for (size_t i = 0; i < SDL_arraysize(wanted); i++)
        if (sn_sdl_start(wanted[i]))
            events->subsystems |= wanted[i];
    stop_input_method(); // SDL starts it with the video
    return events;
}

void sn_events_close(sn_events *events)
{
    if (!events)
        return;
    for (int i = 0; i < SN_MAX_PADS; i++)
        if (events->pads[i].controller)
            SDL_GameControllerClose(events->pads[i].controller);
    if (events->subsystems & SDL_INIT_GAMECONTROLLER)
        sn_sdl_stop(SDL_INIT_GAMECONTROLLER);
    if (events->subsystems & SDL_INIT_EVENTS)
        sn_sdl_stop(SDL_INIT_EVENTS);
    free(events);
}

// Returns the controller's number, from 1, or 0 for one that is not open.
static int pad_number(const sn_events *events, SDL_JoystickID id)
{
    for (int i = 0; i < SN_MAX_PADS; i++)
        if (events->pads[i].controller && events->pads[i].id == id)
            return i + 1;
    return 0;
}

static bool plug_in(sn_events *events, int device, sn_input_event *out)
{
    SDL_JoystickID id = SDL_JoystickGetDeviceInstanceID(device);
    if (pad_number(events, id))
        return false;
    for (int i = 0; i < SN_MAX_PADS; i++) {
        if (events->pads[i].controller)
            continue;
        events->pads[i] = (pad){.controller = SDL_GameControllerOpen(device), .id = id};
        *out = (sn_input_event){.type = SN_INPUT_PAD, .control = (sn_control)(i + 1), .x = 1};
        return events->pads[i].controller != NULL;
    }
    return false;
}

static bool unplug(sn_events *events, SDL_JoystickID id, sn_input_event *out)
{
    int number = pad_number(events, id);
    if (!number)
        return false;
    SDL_GameControllerClose(events->pads[number - 1].controller);
    events->pads[number - 1].controller = NULL;
    *out = (sn_input_event){.type = SN_INPUT_PAD, .control = (sn_control)number};
    return true;
}

static bool move_axis(sn_events *events, const SDL_ControllerAxisEvent *event, sn_input_event *out)
{
    int number = pad_number(events, event->which);
    if (!number || event->axis >= SDL_CONTROLLER_AXIS_MAX)
        return false;
    float *axes = events->pads[number - 1].axes;
    axes[event->axis] = SDL_max((float)event->value / SDL_JOYSTICK_AXIS_MAX, -1.0f);

    *out = (sn_input_event){.type = SN_INPUT_AXIS};
    if (event->axis >= SDL_CONTROLLER_AXIS_TRIGGERLEFT) {
        bool left = event->axis == SDL_CONTROLLER_AXIS_TRIGGERLEFT;
        out->control = sn_pad_control(number, left ? SN_PAD_LEFT_TRIGGER : SN_PAD_RIGHT_TRIGGER);
        out->x = axes[event->axis];
    } else {
        bool left = event->axis <= SDL_CONTROLLER_AXIS_LEFTY;
        out->control = sn_pad_control(number, left ? SN_PAD_LEFT_STICK : SN_PAD_RIGHT_STICK);
        out->x = axes[left ? SDL_CONTROLLER_AXIS_LEFTX : SDL_CONTROLLER_AXIS_RIGHTX];
        out->y = -axes[left ? SDL_CONTROLLER_AXIS_LEFTY : SDL_CONTROLLER_AXIS_RIGHTY];
    }
    return true;
}

static sn_input_event button(bool down, int control)
{
    return (sn_input_event){.type = down ? SN_INPUT_PRESS : SN_INPUT_RELEASE, .control = (sn_control)control};
}

static sn_input_event vector(sn_input_event_type type, int x, int y)
{
    return (sn_input_event){.type = (uint8_t)type, .x = (float)x, .y = (float)y};
}

static bool translate_window(const SDL_WindowEvent *event, sn_input_event *out)
{
    switch (event->event) {
    case SDL_WINDOWEVENT_SIZE_CHANGED:
        *out = vector(SN_INPUT_RESIZE, event->data1, event->data2);
        return true;
    case SDL_WINDOWEVENT_FOCUS_LOST:
        *out = (sn_input_event){.type = SN_INPUT_FOCUS_LOST};
        return true;
    default:
        return false;
    }
}

// Returns false for an event that the game has no use for.
static bool translate(sn_events *events, const SDL_Event *event, sn_input_event *out)
{
    switch (event->type) {
    case SDL_QUIT:
        events->quit_requested = true;
        return false;
    case SDL_WINDOWEVENT:
        return translate_window(&event->window, out);
    case SDL_KEYDOWN:
    case SDL_KEYUP:
        *out = button(event->type == SDL_KEYDOWN, event->key.keysym.scancode);
        return out->control != SN_CONTROL_NONE && out->control < SN_KEY_COUNT;
    case SDL_TEXTINPUT:
        *out = (sn_input_event){.type = SN_INPUT_TEXT};
        SDL_utf8strlcpy(out->text, event->text.text, sizeof out->text);
        return true;
    case SDL_MOUSEBUTTONDOWN:
    case SDL_MOUSEBUTTONUP:
        *out = button(event->button.state == SDL_PRESSED,
                      SN_MOUSE_LEFT + event->button.button - SDL_BUTTON_LEFT);
        return out->control >= SN_MOUSE_LEFT && out->control <= SN_MOUSE_FORWARD;
    case SDL_MOUSEMOTION:
        *out = vector(SN_INPUT_POINTER, event->motion.x, event->motion.y);
        events->motion = vector(SN_INPUT_MOTION, event->motion.xrel, event->motion.yrel);
        events->has_motion = true;
        return true;
    case SDL_MOUSEWHEEL: {
        int sign = event->wheel.direction == SDL_MOUSEWHEEL_FLIPPED ? -1 : 1;
        *out = vector(SN_INPUT_WHEEL, sign * event->wheel.x, sign * event->wheel.y);
        return true;
    }
    case SDL_CONTROLLERDEVICEADDED:
        return plug_in(events, event->cdevice.which, out);
    case SDL_CONTROLLERDEVICEREMOVED:
        return unplug(events, event->cdevice.which, out);
    case SDL_CONTROLLERAXISMOTION:
        return move_axis(events, &event->caxis, out);
    case SDL_CONTROLLERBUTTONDOWN:
    case SDL_CONTROLLERBUTTONUP: {
        int number = pad_number(events, event->cbutton.which);
        *out = button(event->cbutton.state == SDL_PRESSED, sn_pad_control(number, event->cbutton.button));
        return number && event->cbutton.button < SN_PAD_BUTTON_COUNT;
    }
    default:
        return false;
    }
}

static sn_stroke stroke_of(const SDL_KeyboardEvent *event)
{
    SDL_Keysym key = event->keysym;
    return (sn_stroke){.is_repeat = event->repeat != 0,
                       .shift = key.mod & KMOD_SHIFT,
                       .control = (key.mod & KMOD_CTRL) && !(key.mod & KMOD_ALT),
                       .letter = (char)(key.sym >= SDLK_a && key.sym <= SDLK_z ? key.sym : 0)};
}

bool sn_events_poll(sn_events *events, sn_input_event *event, sn_stroke *stroke)
{
    *stroke = (sn_stroke){0};
    if (events->has_motion) {
        events->has_motion = false;
        *event = events->motion;
        return true;
    }
    for (SDL_Event next; SDL_PollEvent(&next);) {
        if (!translate(events, &next, event))
            continue;
        if (next.type == SDL_KEYDOWN)
            *stroke = stroke_of(&next.key);
        return true;
    }
    return false;
}

void sn_events_paste(void (*take)(void *user, const char *text), void *user)
{
    char *text = SDL_GetClipboardText();
    if (text)
        take(user, text);
    SDL_free(text);
}

bool sn_events_quit_requested(const sn_events *events)
{
    return events->quit_requested;
}

void sn_events_want_text(sn_events *events, bool wanted)
{
    if (wanted && !events->wants_text)
        SDL_StartTextInput();
    else if (!wanted && events->wants_text)
        stop_input_method();
    events->wants_text = wanted;
}

void sn_events_rumble(sn_events *events, int number, float low, float high)
{
    enum { MILLISECONDS = 250 };
    SDL_GameController *controller = events->pads[number - 1].controller;
    if (controller) // SDL tells the device only of a change
        SDL_GameControllerRumble(controller, (Uint16)(low * UINT16_MAX), (Uint16)(high * UINT16_MAX),
                                 MILLISECONDS);
}

void sn_events_capture_mouse(bool on)
{
    if (on != (SDL_GetRelativeMouseMode() == SDL_TRUE))
        SDL_SetRelativeMouseMode(on ? SDL_TRUE : SDL_FALSE);
}
