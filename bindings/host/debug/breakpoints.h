// The breakpoints that the editor has set. Each is a file and a line, not a function, so it outlasts any
// save.
#pragma once

#include <lua.h>

#include "platform/path.h"

typedef struct breakpoint {
    int id, line;
    char *path;      // with its symbolic links followed
    char *condition; // or NULL
} breakpoint;

// Start from all zero.
typedef struct breakpoints {
    breakpoint *items;
    int count, last_id;
} breakpoints;

void breakpoints_free(breakpoints *all);
void breakpoints_clear_file(breakpoints *all, const char *path);

// Puts one on the first line with code, from `line` on. NULL if there is none, or the condition is not Lua.
const breakpoint *breakpoints_add(breakpoints *all, const char *path, int line, const char *condition,
                                  sn_error *error);

// The next one after `previous`, which may be NULL, that is on the line of this event.
const breakpoint *breakpoints_find(const breakpoints *all, const breakpoint *previous,
                                   const char *game_folder, const lua_Debug *event);
