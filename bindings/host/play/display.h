// What a host shows: its window and the events from it, frames, and screenshots. These report their own
// errors.
#pragma once

#include "host/play/host.h"

// Opens the window, with the title and size that the game has asked for, unless it is open already.
bool display_open_window(host *self);
void display_close(host *self);

// Hands the window's events to the tools and the game, and carries out what both want of the window.
void display_read_events(host *self);

// Calls sinew.draw, `alpha` of the way from the previous tick to the latest.
void display_call_draw(host *self, float alpha);

// These call sinew.draw too. A screenshot needs no window.
void display_show_frame(host *self, float alpha);
bool display_save_frame(host *self, float alpha, const char *path);

// The two halves of a screenshot, for a caller that deals with errors itself. The first calls sinew.draw,
// and pushes the message on `L` if that fails.
bool display_draw_game(host *self, lua_State *L, float alpha);
bool display_save_drawn(host *self, float alpha, const char *path, sn_error *error);
