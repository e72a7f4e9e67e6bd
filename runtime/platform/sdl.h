// Starts and stops SDL's subsystems, for the window, the events and the speaker, in any order.
#pragma once

#include <SDL.h>

#include <stdbool.h>

static inline bool sn_sdl_start(Uint32 subsystem)
{
    SDL_SetHint(SDL_HINT_NO_SIGNAL_HANDLERS, "1");
    SDL_SetHint(SDL_HINT_EMSCRIPTEN_ASYNCIFY, "0"); // the loop alone gives a browser its turn
    return SDL_InitSubSystem(subsystem) == 0;
}

// Stopping every subsystem does not release all of SDL, so the last to stop does that too.
static inline void sn_sdl_stop(Uint32 subsystem)
{
    SDL_QuitSubSystem(subsystem);
    if (!SDL_WasInit(0))
        SDL_Quit();
}
