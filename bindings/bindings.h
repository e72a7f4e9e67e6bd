// The whole Lua API, and what it does after each step.
#pragma once

#include <lua.h>

// Makes the global `sinew`. The state's game must have its context and simulation. A lua_CFunction.
int bindings_open(lua_State *L);

// Calls the handlers of the last step's events. A lua_CFunction, to be called in every tick that stepped.
int bindings_deliver_events(lua_State *L);

// One for each file of bindings. Each finds the table `sinew` on top of the stack, and leaves it there.
void open_vec3(lua_State *L);
void open_quat(lua_State *L);
void open_models(lua_State *L);
void open_shapes(lua_State *L);
void open_bodies(lua_State *L);
void open_joints(lua_State *L);
void open_physics_events(lua_State *L);
void open_world(lua_State *L);
void open_queries(lua_State *L);
void open_collide(lua_State *L);
void open_characters(lua_State *L);
void open_ragdolls(lua_State *L);
void open_springs(lua_State *L);
void open_attachments(lua_State *L);
void open_machines(lua_State *L);
void open_character_animation(lua_State *L);
void open_character_pose(lua_State *L);
void open_goals(lua_State *L);
void open_tasks(lua_State *L);
void open_scopes(lua_State *L);
void open_validate(lua_State *L);
void open_input(lua_State *L);
void open_camera(lua_State *L);
void open_gfx(lua_State *L);
void open_gfx_2d(lua_State *L);
void open_audio(lua_State *L);
void open_debug(lua_State *L);
