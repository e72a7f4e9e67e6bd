// A window with an OpenGL 3.3 core context, or failing that one of OpenGL ES 3.0, current on the thread that
// opened it.
//
// Sizes are in window units, the ones that mouse positions and 2D drawing use. On a high-DPI display a
// unit is several pixels, except under X11. The window does not read events: whoever polls SDL also keeps it
// responsive.
#pragma once

#include <sinew/core/error.h>

#include <stdbool.h>

typedef struct sn_window sn_window;

typedef struct sn_window_def {
    const char *title;
    int width, height;
    bool offscreen; // only a context, for screenshots: needs no display, and never shows
    bool fullscreen;
    bool vsync;
} sn_window_def;

// 1280 by 720, on screen, with vsync.
sn_window_def sn_default_window_def(void);

// Fails, saying why, when there is no such context, or no display for a window that is not offscreen.
sn_window *sn_window_open(const sn_window_def *def, sn_error *error);
void sn_window_close(sn_window *window);

// Of the current context; NULL if the driver lacks it.
void *sn_window_find_gl_function(const char *name);

void sn_window_size(const sn_window *window, int *width, int *height);
void sn_window_pixel_size(const sn_window *window, int *width, int *height);
void sn_window_set_size(sn_window *window, int width, int height);
void sn_window_set_title(sn_window *window, const char *title);
bool sn_window_is_fullscreen(const sn_window *window);
void sn_window_set_fullscreen(sn_window *window, bool on);

// Returns false when the driver refuses; presenting then never waits, and the caller paces the frames.
bool sn_window_set_vsync(sn_window *window, bool on);
bool sn_window_has_vsync(const sn_window *window);

// Shows what was drawn.
void sn_window_present(sn_window *window);
