// Reads the table that defines a state machine.
#pragma once

#include <lua.h>

#include <sinew/animation/machine.h>

#include "support/options.h"

extern const char *const FADE_MODES[]; // the names of sn_fade_mode

typedef struct machine_reader {
    sn_machine_def def;
    char layer[128],
        part[128]; // the place in the definition, for error messages; each is empty or ends with ", "
    int conditions, callbacks, buffers;
} machine_reader;

// A lua_CFunction that takes the definition and a zeroed reader, as light userdata. It returns three tables:
// - the `when` functions, by their `callback`;
// - by layer ("" for the base) and then by state, { on_enter, on_exit };
// - the memory of `def`, which also points into the definition.
int read_machine(lua_State *L);
