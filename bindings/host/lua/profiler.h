// Time and garbage by Lua function, as a file that speedscope opens. It follows every call and return, so it
// misses nothing, and leaves its own time out.
#pragma once

#include <sinew/core/error.h>

typedef struct profiler profiler;

// Creates the file, and measures every script from now on.
profiler *profiler_start(const char *path, sn_error *error);

// Writes the file and frees the profiler, which may be NULL. False if any of it could not be written.
bool profiler_finish(profiler *self);
