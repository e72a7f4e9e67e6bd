// Carries out console lines between ticks: Lua, or commands that start with a colon.
#pragma once

#include "host/play/stepper.h"

// What the lines act on.
typedef struct console {
    timeline *timeline;
    run_control *control;
    stepper *stepper;
    display *display;
} console;

// Prints results to standard output, and reports errors. It may write into the line.
void console_run_line(console *self, char *line);
