// A character's parameters, states, layers and clips.
#pragma once

#include <lua.h>

#include <sinew/character/cast.h>

// For SN_CHARACTER_STATE and SN_CHARACTER_CLIP: calls the states' own functions, and the handlers.
void deliver_animation_event(lua_State *L, const sn_character_event *event);
