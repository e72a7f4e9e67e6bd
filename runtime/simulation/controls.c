#include "simulation/controls.h"

#include <stdio.h>
#include <string.h>

// SDL's scancode names in lower case, with underscores for spaces.
// clang-format off
static const char *const key_names[SN_KEY_COUNT] = {
    [4] = "a", "b", "c", "d", "e", "f", "g", "h", "i", "j", "k", "l", "m", "n", "o", "p", "q", "r", "s", "t",
    "u", "v", "w", "x", "y", "z", "1", "2", "3", "4", "5", "6", "7", "8", "9", "0", "return", "escape",
    "backspace", "tab", "space", "-", "=", "[", "]", "\\", "#", ";", "'", "`", ",", ".", "/", "capslock",
    "f1", "f2", "f3", "f4", "f5", "f6", "f7", "f8", "f9", "f10", "f11", "f12", "printscreen", "scrolllock",
    "pause", "insert", "home", "pageup", "delete", "end", "pagedown", "right", "left", "down", "up",
    "numlock", "keypad_/", "keypad_*", "keypad_-", "keypad_+", "keypad_enter", "keypad_1", "keypad_2",
    "keypad_3", "keypad_4", "keypad_5", "keypad_6", "keypad_7", "keypad_8", "keypad_9", "keypad_0",
    "keypad_.",
    [101] = "application", "power", "keypad_=", "f13", "f14", "f15", "f16", "f17", "f18", "f19", "f20", "f21",
    "f22", "f23", "f24", "execute", "help", "menu", "select", "stop", "again", "undo", "cut", "copy", "paste",
    "find", "mute", "volumeup", "volumedown",
    [133] = "keypad_,", "keypad_=_(as400)",
    [153] = "alterase", "sysreq", "cancel", "clear", "prior",
    [159] = "separator", "out", "oper", "clear_/_again", "crsel", "exsel",
    [176] = "keypad_00", "keypad_000", "thousandsseparator", "decimalseparator", "currencyunit",
    "currencysubunit", "keypad_(", "keypad_)", "keypad_{", "keypad_}", "keypad_tab", "keypad_backspace",
    "keypad_a", "keypad_b", "keypad_c", "keypad_d", "keypad_e", "keypad_f", "keypad_xor", "keypad_^",
    "keypad_%", "keypad_<", "keypad_>", "keypad_&", "keypad_&&", "keypad_|", "keypad_||", "keypad_:",
    "keypad_#", "keypad_space", "keypad_@", "keypad_!", "keypad_memstore", "keypad_memrecall",
    "keypad_memclear", "keypad_memadd", "keypad_memsubtract", "keypad_memmultiply", "keypad_memdivide",
    "keypad_+/-", "keypad_clear", "keypad_clearentry", "keypad_binary", "keypad_octal", "keypad_decimal",
    "keypad_hexadecimal",
    [224] = "left_ctrl", "left_shift", "left_alt", "left_gui", "right_ctrl", "right_shift", "right_alt",
    "right_gui",
    [257] = "modeswitch", "audionext", "audioprev", "audiostop", "audioplay", "audiomute", "mediaselect",
    "www", "mail", "calculator", "computer", "ac_search", "ac_home", "ac_back", "ac_forward", "ac_stop",
    "ac_refresh", "ac_bookmarks", "brightnessdown", "brightnessup", "displayswitch", "kbdillumtoggle",
    "kbdillumdown", "kbdillumup", "eject", "sleep", "app1", "app2", "audiorewind", "audiofastforward",
    "softleft", "softright", "call", "endcall",
};

static const char *const mouse_names[] = {"left", "middle", "right", "back", "forward"};

static const char *const part_names[SN_PAD_CONTROLS] = {
    "a", "b", "x", "y", "back", "guide", "start", "left_stick_click", "right_stick_click", "left_shoulder",
    "right_shoulder", "dpad_up", "dpad_down", "dpad_left", "dpad_right", "misc", "paddle1", "paddle2",
    "paddle3", "paddle4", "touchpad",
    [SN_PAD_LEFT_TRIGGER] = "left_trigger", "right_trigger", "left_stick", "right_stick",
};
// clang-format on

enum { MOUSE_BUTTON_COUNT = sizeof mouse_names / sizeof *mouse_names };

static int index_of(const char *name, const char *const *names, int count)
{
    for (int i = 0; i < count; i++)
        if (names[i] && names[i][0] == name[0] && strcmp(names[i], name) == 0)
            return i;
    return -1;
}

// `rest` follows "pad": ":a" for any controller, "2:a" for the second.
static sn_control find_pad_control(const char *rest)
{
    int pad = 0;
    if (*rest >= '1' && *rest <= '0' + SN_MAX_PADS)
        pad = *rest++ - '0';
    int part = *rest == ':' ? index_of(rest + 1, part_names, SN_PAD_CONTROLS) : -1;
    return part < 0 ? SN_CONTROL_NONE : sn_pad_control(pad, part);
}

sn_control sn_control_find(const char *name)
{
    if (strncmp(name, "pad", 3) == 0)
        return find_pad_control(name + 3);
    if (strncmp(name, "mouse:", 6) == 0) {
        int button = index_of(name + 6, mouse_names, MOUSE_BUTTON_COUNT);
        return button < 0 ? SN_CONTROL_NONE : (sn_control)(SN_MOUSE_LEFT + button);
    }
    int key = index_of(name, key_names, SN_KEY_COUNT);
    return key < 0 ? SN_CONTROL_NONE : (sn_control)key;
}

bool sn_control_name(sn_control control, char name[SN_CONTROL_NAME_SIZE])
{
    name[0] = '\0';
    if (control < SN_KEY_COUNT) {
        if (key_names[control])
            snprintf(name, SN_CONTROL_NAME_SIZE, "%s", key_names[control]);
    } else if (control < SN_MOUSE_LEFT + MOUSE_BUTTON_COUNT) {
        snprintf(name, SN_CONTROL_NAME_SIZE, "mouse:%s", mouse_names[control - SN_MOUSE_LEFT]);
    } else if (sn_control_is_pad(control) && control < SN_CONTROL_COUNT) {
        const char *part = part_names[sn_control_part(control)];
        int pad = sn_control_pad(control);
        if (part && pad == 0)
            snprintf(name, SN_CONTROL_NAME_SIZE, "pad:%s", part);
        else if (part)
            snprintf(name, SN_CONTROL_NAME_SIZE, "pad%d:%s", pad, part);
    }
    return name[0] != '\0';
}
