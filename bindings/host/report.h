#pragma once

#include <sinew/core/error.h>

#include <stddef.h>

// Writes "sinew: ..." to standard error, after whatever the game has printed.
void report(const char *format, ...) SN_PRINTF(1, 2);

// What the last call of report said, or "".
const char *last_report(void);

// The same as report, with nothing added before or after.
void report_piece(const char *format, ...) SN_PRINTF(1, 2);

// Both write to standard output.
void print_output(const char *format, ...) SN_PRINTF(1, 2);
void write_output(const char *text, size_t size);

// From now on, all of the above also goes to the console in the window. NULL ends that.
struct sn_overlays;
void echo_to_console(struct sn_overlays *overlays);

// For output that has been written by other means.
void echo_output(const char *text, size_t size);
