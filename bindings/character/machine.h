// State machines as Lua values. There is one value for each name, and it lasts as long as the game.
#pragma once

#include <sinew/animation/machine.h>

#include "support/object.h"

extern const object_kind MACHINE_KIND;

typedef enum state_callback { STATE_ON_ENTER, STATE_ON_EXIT } state_callback;

sn_machine *check_machine(lua_State *L, int index, const char *what);

// Each pushes a function of the machine at `index`, or nil, and returns whether there was one. The base layer
// is NULL.
bool push_machine_condition(lua_State *L, int index, int callback);
bool push_state_callback(lua_State *L, int index, const char *layer, const char *state, state_callback which);
