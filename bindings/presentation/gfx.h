// What the two halves of sinew.gfx, and the camera, share.
#pragma once

#include "render/draw_list.h"
#include "support/options.h"

extern const option_range RANGE_LINE_WIDTH;

// Raises an error outside sinew.draw. `what` names the function.
sn_draw_list *check_draw_list(lua_State *L, const char *what);

// In window units: of the picture that is being drawn, or else of the window as the running tick knows it.
sn_vec2 picture_size(lua_State *L);
