// Lines from standard input: Lua to run between ticks, or commands that start with a colon.
#pragma once

#include "host/play/host.h"
#include "platform/terminal.h"

// Start from all zero.
typedef struct console {
    sn_line_reader reader;
    bool has_prompted; // for the line that is awaited
} console;

// Waits up to `seconds` for a line, and carries it out. False if none came.
bool console_read(console *self, host *target, double seconds);

bool console_has_ended(const console *self);
void console_free(console *self);
