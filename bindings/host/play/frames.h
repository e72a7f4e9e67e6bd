// Draws frames of a running game. An error in sinew.draw pauses or ends the game, and the frame is still
// drawn.
#pragma once

#include "host/play/display.h"
#include "host/play/run_control.h"

// Calls sinew.draw, `alpha` of the way from the previous tick to the latest. False if it fails in this frame.
bool frame_draw(display *screen, run_control *control, float alpha);

// Draws a frame and saves it as a PNG file. Reports a failure to save it.
bool frame_save(display *screen, run_control *control, sn_playback playback, float alpha, const char *path);
