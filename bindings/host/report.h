#pragma once

#include <sinew/core/error.h>

// Writes "sinew: ..." to standard error, after whatever the game has printed.
void report(const char *format, ...) SN_PRINTF(1, 2);
