// The time of every stage, as a JSON trace that Perfetto and Chrome open.
#pragma once

#include <sinew/core/error.h>

#include <stdio.h>

// All zero is a trace that writes nothing.
typedef struct trace {
    FILE *file;
    double origin;
} trace;

bool trace_open(trace *self, const char *path, sn_error *error);

// Times are those of sn_clock_seconds. The name must need no escaping. A NULL trace writes nothing.
void trace_span(trace *self, const char *name, double start, double end);

// False if any of it could not be written.
bool trace_close(trace *self);
