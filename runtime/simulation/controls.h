// The names of keys, mouse buttons and the parts of controllers.
#pragma once

#include <sinew/core/input_event.h>

#include <stddef.h>

enum { SN_CONTROL_NAME_SIZE = 32 };

// SN_CONTROL_NONE when nothing has this name.
sn_control sn_control_find(const char *name);

// Writes the name, or returns false for a control that has none.
bool sn_control_name(sn_control control, char name[SN_CONTROL_NAME_SIZE]);

static inline bool sn_control_is_pad(sn_control control)
{
    return control >= SN_PAD_FIRST;
}

// These two are for the controls of a controller only.
static inline int sn_control_pad(sn_control control)
{
    return (control - SN_PAD_FIRST) / SN_PAD_CONTROLS;
}

static inline int sn_control_part(sn_control control)
{
    return (control - SN_PAD_FIRST) % SN_PAD_CONTROLS;
}

static inline bool sn_control_is_analog(sn_control control)
{
    return sn_control_is_pad(control) && sn_control_part(control) >= SN_PAD_LEFT_TRIGGER;
}
