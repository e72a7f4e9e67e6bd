// One line on standard error that says how slow work is going. It shows only on a terminal.
#pragma once

#include <sinew/core/error.h>

// Call it as often as is convenient. Nothing shows until a second after `start`, a time from
// sn_clock_seconds, and then the line changes ten times a second.
void sn_progress_show(double start, const char *format, ...) SN_PRINTF(2, 3);

// Takes the line away. Call it when the work ends, and before writing anything else to the terminal.
void sn_progress_clear(void);
