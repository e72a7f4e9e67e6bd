// A script's error, copied out of the heap so that it outlasts a restore, and split up for showing.
#pragma once

#include "render/overlays.h"

#include <lua.h>

typedef struct problem {
    char text[8192]; // the message, then its traceback if it has one
    char source_line[256];
} problem;

// Pops the message from the game's main thread.
void problem_take(problem *self, lua_State *L);

// Writes it to standard error.
void problem_report(const problem *self);

// Reports it, and puts it on the error panel.
void problem_show(const problem *self, sn_overlays *overlays, const char *advice);
