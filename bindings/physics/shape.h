// Shapes as Lua values. One shape is always the same value, and two of equal content compare equal.
#pragma once

#include <sinew/collision/shape.h>

#include "support/object.h"

extern const option_type OPTION_SHAPE; // const sn_shape *, valid while its value is on the stack

sn_shape *check_shape(lua_State *L, int index, const char *what);

// Reads a list of { x, y } into a buffer that it leaves on the stack.
sn_vec2 *check_points_2d(lua_State *L, int index, const char *what, int *count);

// Sets a field of the table on top of the stack to a part's number, unless that is 0.
void set_part(lua_State *L, const char *field, uint32_t part);
