#include "platform/window.h"

#include "core/sanitizer.h"
#include "platform/sdl.h"

#include <stdlib.h>
#include <string.h>

struct sn_window {
    SDL_Window *handle;
    SDL_GLContext context;
    bool vsync;
};

sn_window_def sn_default_window_def(void)
{
    return (sn_window_def){.title = "Sinew", .width = 1280, .height = 720, .vsync = true};
}

// Without a display SDL falls back to one of these, and reports success.
static bool driver_shows_nothing(void)
{
    const char *driver = SDL_GetCurrentVideoDriver();
    return !driver || strcmp(driver, "offscreen") == 0 || strcmp(driver, "dummy") == 0 ||
           strcmp(driver, "evdev") == 0;
}

// `driver` is NULL for SDL's own choice.
static bool start_video(const char *driver)
{
    SDL_SetHint(SDL_HINT_VIDEO_X11_NET_WM_BYPASS_COMPOSITOR, "0");
    SDL_SetHint(SDL_HINT_WINDOWS_DPI_SCALING, "1"); // or Windows draws the window small and stretches it
    if (driver)
        SDL_SetHintWithPriority(SDL_HINT_VIDEODRIVER, driver, SDL_HINT_OVERRIDE);
    bool started = sn_sdl_start(SDL_INIT_VIDEO);
    if (driver)
        SDL_ResetHint(SDL_HINT_VIDEODRIVER);
    return started;
}

// Asking SDL to find out makes the Wayland library complain on standard error.
static bool display_is_named(void)
{
#ifdef __linux__
    return SDL_getenv("DISPLAY") || SDL_getenv("WAYLAND_DISPLAY") || SDL_getenv("SDL_VIDEODRIVER");
#else
    return true;
#endif
}

static bool start_display(void)
{
    if (!display_is_named() || !start_video(NULL))
        return false;
    if (!driver_shows_nothing())
        return true;
    sn_sdl_stop(SDL_INIT_VIDEO);
    return false;
}

static bool try_context(sn_window *window, const sn_window_def *def, bool es)
{
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MAJOR_VERSION, 3);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MINOR_VERSION, es ? 0 : 3);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_PROFILE_MASK,
                        es ? SDL_GL_CONTEXT_PROFILE_ES : SDL_GL_CONTEXT_PROFILE_CORE);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_FLAGS, es ? 0 : SDL_GL_CONTEXT_FORWARD_COMPATIBLE_FLAG);
    SDL_GL_SetAttribute(SDL_GL_RED_SIZE, 8);
    SDL_GL_SetAttribute(SDL_GL_GREEN_SIZE, 8);
    SDL_GL_SetAttribute(SDL_GL_BLUE_SIZE, 8);
    SDL_GL_SetAttribute(SDL_GL_DEPTH_SIZE, 0);

    Uint32 flags = SDL_WINDOW_OPENGL;
    if (def->offscreen)
        flags |= SDL_WINDOW_HIDDEN;
    else
        flags |= SDL_WINDOW_RESIZABLE | SDL_WINDOW_ALLOW_HIGHDPI |
                 (def->fullscreen ? SDL_WINDOW_FULLSCREEN_DESKTOP : 0);
    window->handle = SDL_CreateWindow(def->title, SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED, def->width,
                                      def->height, flags);
    window->context = window->handle ? SDL_GL_CreateContext(window->handle) : NULL;
    if (window->handle && !window->context)
        SDL_DestroyWindow(window->handle);
    return window->context != NULL;
}

// Video must be running. On failure it is stopped again.
static bool create_context(sn_window *window, const sn_window_def *def, sn_error *error)
{
#ifndef __EMSCRIPTEN__ // a browser has only WebGL
    if (try_context(window, def, false))
        return true;
#endif
    if (try_context(window, def, true))
        return true;
    sn_fail(error,
            "cannot draw: neither OpenGL 3.3 nor OpenGL ES 3.0 is available (%s); install or update the "
            "graphics driver",
            SDL_GetError());
    sn_sdl_stop(SDL_INIT_VIDEO);
    return false;
}

static bool open_on_screen(sn_window *window, const sn_window_def *def, sn_error *error)
{
    if (!start_display())
        return sn_fail(error, "there is no display to open a window on; use --headless to run without one");
    if (!create_context(window, def, error))
        return false;
    sn_window_set_vsync(window, def->vsync);
    return true;
}

// SDL's offscreen driver needs EGL. Where that is missing, a hidden window does as well.
static bool open_off_screen(sn_window *window, const sn_window_def *def, sn_error *error)
{
    if (!start_video("offscreen"))
        sn_fail(error, "cannot draw without a display: %s", SDL_GetError());
    else if (create_context(window, def, error))
        return true;
    return start_display() && create_context(window, def, error);
}

sn_window *sn_window_open(const sn_window_def *def, sn_error *error)
{
    sn_window *window = calloc(1, sizeof *window);
    if (!window) {
        sn_fail(error, "out of memory");
        return NULL;
    }
    if (def->offscreen ? open_off_screen(window, def, error) : open_on_screen(window, def, error))
        return window;
    free(window);
    return NULL;
}

void sn_window_close(sn_window *window)
{
    if (!window)
        return;
#ifndef SN_ASAN // this unloads the driver, and what Mesa's globals held would then be reported as leaked
    SDL_GL_DeleteContext(window->context);
    SDL_DestroyWindow(window->handle);
    sn_sdl_stop(SDL_INIT_VIDEO);
#endif
    free(window);
}

void *sn_window_find_gl_function(const char *name)
{
    return SDL_GL_GetProcAddress(name);
}

void sn_window_size(const sn_window *window, int *width, int *height)
{
    SDL_GetWindowSize(window->handle, width, height);
}

void sn_window_pixel_size(const sn_window *window, int *width, int *height)
{
    SDL_GL_GetDrawableSize(window->handle, width, height);
}

void sn_window_set_size(sn_window *window, int width, int height)
{
#ifdef __EMSCRIPTEN__ // the page sets the size
    (void)window, (void)width, (void)height;
#else
    SDL_SetWindowSize(window->handle, width, height);
#endif
}

void sn_window_set_title(sn_window *window, const char *title)
{
    SDL_SetWindowTitle(window->handle, title);
}

bool sn_window_is_fullscreen(const sn_window *window)
{
    return (SDL_GetWindowFlags(window->handle) & SDL_WINDOW_FULLSCREEN) != 0;
}

void sn_window_set_fullscreen(sn_window *window, bool on)
{
    SDL_SetWindowFullscreen(window->handle, on ? SDL_WINDOW_FULLSCREEN_DESKTOP : 0);
}

bool sn_window_set_vsync(sn_window *window, bool on)
{
    bool accepted = SDL_GL_SetSwapInterval(on ? 1 : 0) == 0;
    window->vsync = on && accepted;
    return accepted;
}

bool sn_window_has_vsync(const sn_window *window)
{
    return window->vsync;
}

void sn_window_present(sn_window *window)
{
    SDL_GL_SwapWindow(window->handle);
}

#ifdef SN_ASAN
// SDL never shuts D-Bus down.
const char *__lsan_default_suppressions(void);
const char *__lsan_default_suppressions(void)
{
    return "leak:libdbus-1.so\n";
}
#endif
