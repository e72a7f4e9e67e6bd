// Each adds one file's share of the API to the table `sinew`, which is on top of the stack and stays there.
#pragma once

#include <lua.h>

void open_shapes(lua_State *L);
void open_bodies(lua_State *L);
void open_joints(lua_State *L);
void open_physics_events(lua_State *L);
void open_world(lua_State *L);
void open_queries(lua_State *L);
void open_collide(lua_State *L);
