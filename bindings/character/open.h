// Each adds one file's share of the API to the table `sinew`, which is on top of the stack and stays there.
#pragma once

#include <lua.h>

void open_characters(lua_State *L);
void open_ragdolls(lua_State *L);
void open_balance(lua_State *L);
void open_skins(lua_State *L);
void open_springs(lua_State *L);
void open_attachments(lua_State *L);
void open_grips(lua_State *L);
void open_machines(lua_State *L);
void open_character_animation(lua_State *L);
void open_character_pose(lua_State *L);
void open_goals(lua_State *L);
