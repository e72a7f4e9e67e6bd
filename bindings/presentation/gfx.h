// What the parts of sinew.gfx, and the camera, share.
#pragma once

#include "render/draw_list.h"
#include "support/options.h"

extern const option_range RANGE_LINE_WIDTH;
extern const option_type OPTION_IMAGE_SOURCE; // sn_rect

// Raises an error outside sinew.draw. `what` names the function.
sn_draw_list *check_draw_list(lua_State *L, const char *what);

// The size in window units. In sinew.draw it is that of the picture, and in a tick it is the viewport in that
// tick's input.
sn_vec2 picture_size(lua_State *L);
