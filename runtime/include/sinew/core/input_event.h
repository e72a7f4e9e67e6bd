// What a player does, as plain data: the platform produces it, the simulation consumes it, and recordings
// store it. Every number here is part of the recording format and never changes.
#pragma once

#include <stdbool.h>
#include <stdint.h>

// A key, a mouse button, or a button, trigger or stick of a controller.
typedef uint16_t sn_control;

enum {
    SN_CONTROL_NONE = 0,

    // Keys are USB usage codes, which SDL calls scancodes: they name a place on the keyboard.
    SN_KEY_COUNT = 512,

    SN_MOUSE_LEFT = SN_KEY_COUNT,
    SN_MOUSE_MIDDLE,
    SN_MOUSE_RIGHT,
    SN_MOUSE_BACK,
    SN_MOUSE_FORWARD,

    // Controller 0 stands for "any controller"; the real ones count from 1.
    SN_PAD_FIRST = 528,
    SN_PAD_CONTROLS = 32,
    SN_MAX_PADS = 4,
    SN_CONTROL_COUNT = SN_PAD_FIRST + (SN_MAX_PADS + 1) * SN_PAD_CONTROLS,
};

// The parts of one controller. Buttons come first, in the order of SDL_GameControllerButton.
enum {
    SN_PAD_BUTTON_COUNT = 21,
    SN_PAD_LEFT_TRIGGER = 28,
    SN_PAD_RIGHT_TRIGGER,
    SN_PAD_LEFT_STICK,
    SN_PAD_RIGHT_STICK,
};

static inline sn_control sn_pad_control(int pad, int part)
{
    return (sn_control)(SN_PAD_FIRST + pad * SN_PAD_CONTROLS + part);
}

typedef enum sn_input_event_type {
    SN_INPUT_PRESS,      // control
    SN_INPUT_RELEASE,    // control
    SN_INPUT_AXIS,       // control: a stick at x right, y forward, or a trigger at x; before the dead zone
    SN_INPUT_POINTER,    // x, y: where the mouse is, in pixels from the top left
    SN_INPUT_MOTION,     // x, y: how far the mouse moved, also while captured
    SN_INPUT_WHEEL,      // x right, y away from the player, in notches
    SN_INPUT_TEXT,       // text: typed characters, UTF-8
    SN_INPUT_RESIZE,     // x, y: the window's size in pixels
    SN_INPUT_FOCUS_LOST, // lets go of everything that the player holds
    SN_INPUT_PAD,        // control: the controller's number; x: 1 plugged in, 0 unplugged
    SN_INPUT_EVENT_TYPE_COUNT,
} sn_input_event_type;

enum { SN_INPUT_TEXT_SIZE = 32 };

typedef struct sn_input_event {
    uint8_t type; // sn_input_event_type
    // From a script rather than a device: it outlasts a loss of focus and has no dead zone. With
    // SN_CONTROL_NONE, an injected press, release or axis applies to the action that `text` names.
    bool injected;
    sn_control control;
    float x, y;
    char text[SN_INPUT_TEXT_SIZE];
} sn_input_event;
