// The window and the renderer. Each is made when it is first needed, so a run that draws nothing needs no
// OpenGL.
#pragma once

#include "host/play/host.h"
#include "host/play/trace.h"

// Set the first four fields, and leave the rest zero.
typedef struct display {
    game *game;
    const options *options;
    trace *trace;   // may be NULL
    bool offscreen; // it takes screenshots, and shows nothing

    sn_draw_list *list;
    struct sn_window *window;
    struct sn_renderer *renderer;
    struct sn_events *events;
    game_settings applied;    // to the window
    double text_wanted_until; // by sn_clock_seconds
} display;

// Opens the window, with the title and size that the game has asked for, unless it is open already. It
// reports a failure.
bool display_open_window(display *self);
void display_close(display *self);

// Gives the window the title and size that the game asks for, captures the mouse if it may, and turns text
// input on or off.
void display_follow_settings(display *self, bool paused);

// A frame begins with one of these. The first calls sinew.draw, `alpha` of the way from the previous tick to
// the latest, and pushes the message on `L` if that fails.
bool display_draw_game(display *self, lua_State *L, float alpha);
void display_draw_nothing(display *self);

// It ends with one of these, which add the world and the overlays. A screenshot needs no window.
void display_show_drawn(display *self, float alpha);
bool display_save_drawn(display *self, const sn_playback *playback, float alpha, const char *path,
                        sn_error *error);
