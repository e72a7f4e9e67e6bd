// Each adds one file's share of the API to the table `sinew`, which is on top of the stack and stays there.
#pragma once

#include <lua.h>

void open_camera(lua_State *L);
void open_gfx(lua_State *L);
void open_gfx_2d(lua_State *L);
void open_gfx_sprites(lua_State *L);
void open_environment(lua_State *L);
void open_lights(lua_State *L);
void open_materials(lua_State *L);
void open_particles(lua_State *L);
void open_audio(lua_State *L);
void open_rumble(lua_State *L);
