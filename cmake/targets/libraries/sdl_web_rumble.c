// SDL's controllers for a browser, with the rumble that SDL 2.26 lacks. This takes the place of the file that
// it includes, whose own record of a controller is the only one that has the browser's number for it.
#include "joystick/emscripten/SDL_sysjoystick.c"

// SDL ends a rumble by asking for none, and repeats a long one every two seconds.
static int rumble(SDL_Joystick *joystick, Uint16 low, Uint16 high)
{
    const SDL_joylist_item *item = (const SDL_joylist_item *)joystick->hwdata;
    if (!item)
        return SDL_Unsupported();
    // clang-format off
    EM_ASM({
        const pad = navigator.getGamepads()[$0];
        const effect = ({"duration": 3000, "strongMagnitude": $1 / 0xffff, "weakMagnitude": $2 / 0xffff});
        if (pad && pad["vibrationActuator"])
            pad["vibrationActuator"]["playEffect"]("dual-rumble", effect).catch(() => {});
    }, item->index, low, high);
    // clang-format on
    return 0;
}

__attribute__((constructor)) static void add_rumble(void)
{
    SDL_EMSCRIPTEN_JoystickDriver.Rumble = rumble;
}
