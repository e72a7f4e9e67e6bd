// Carries out console lines between ticks: Lua, or commands that start with a colon.
#pragma once

#include "host/play/stepper.h"

// What the lines act on.
typedef struct console {
    timeline *timeline;
    run_control *control;
    stepper *stepper;
    display *display;
    char file[SN_PATH_SIZE]; // whose locals the lines see; empty for the main file
} console;

// Prints results to standard output, and reports errors. It may write into the line.
void console_run_line(console *self, char *line);

// Runs or completes what has been typed in the window, if anything waits.
void console_serve_window(console *self);
