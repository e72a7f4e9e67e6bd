// Carries the world's events to their Lua handlers. A capsule's contacts, and a character's visits to
// sensors, are left to the character's own events.
#pragma once

#include <lua.h>

#include <sinew/core/math.h>

void deliver_physics_events(lua_State *L);

// Pushes the table that a "contact" handler is given. The normal points towards the handler's object, and
// the other one is on top of the stack.
void push_contact(lua_State *L, sn_vec3 point, sn_vec3 normal, float speed, float impulse, uint32_t part,
                  uint32_t own_part);
