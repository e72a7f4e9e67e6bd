// The breakpoints that the editor has set. Each is a file and a line, not a function, so it outlasts any
// save.
#pragma once

#include <lua.h>
#include <stdint.h>

#include "platform/path.h"

typedef struct breakpoint {
    int id, line;
    char *path;      // with its symbolic links followed
    char *condition; // or NULL
    char *message;   // for a logpoint, the expressions whose values it prints; otherwise NULL
    // It acts on every hit from `first_hit` to `last_hit` whose number is a multiple of `every`.
    int64_t hits, first_hit, last_hit, every;
} breakpoint;

// As the editor gives them. Any may be NULL.
typedef struct breakpoint_options {
    const char *condition, *hit_condition, *log_message;
} breakpoint_options;

// Start from all zero.
typedef struct breakpoints {
    breakpoint *items;
    int count, last_id;
} breakpoints;

void breakpoints_free(breakpoints *all);
void breakpoints_clear_file(breakpoints *all, const char *path);

// Puts one on the first line with code, from `line` on. NULL if there is none, or an option is malformed.
const breakpoint *breakpoints_add(breakpoints *all, const char *path, int line, breakpoint_options given,
                                  sn_error *error);

// Counts a hit, and tells whether it is one to act on.
bool breakpoint_count_hit(breakpoint *self);

// The next one after `previous`, which may be NULL, that is on the line of this event.
breakpoint *breakpoints_find(breakpoints *all, const breakpoint *previous, const char *game_folder,
                             const lua_Debug *event);
