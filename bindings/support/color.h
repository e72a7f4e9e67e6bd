// Colour arguments: "#c87", "#cc8877", either with a further digit or two of alpha, or { r, g, b, [a] } with
// each part from 0 to 1.
#pragma once

#include "simulation/appearance.h"
#include "support/options.h"

extern const option_type OPTION_COLOR;            // sn_color
extern const option_type OPTION_APPEARANCE_COLOR; // sn_appearance, of which it changes the colour alone
extern const option_type OPTION_WRITTEN_COLOR, OPTION_WRITTEN_COLOR_OR_NIL; // sn_written_color

// Raises an error that names `what`, such as "color", when the value at `index` is not a colour.
sn_color check_color(lua_State *L, int index, const char *what);
