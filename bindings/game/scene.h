// Scenes as Lua values.
#pragma once

#include "support/object.h"

extern const object_kind SCENE_KIND;

// Pushes the list of the bodies that a navigation mesh is baked from.
void push_scene_ground(lua_State *L, int index);

// Pushes the list of its links, as sinew.navmesh takes them.
void push_scene_links(lua_State *L, int index);

// How many times its file has changed while the game ran.
uint64_t scene_export_count(lua_State *L, int index);

// For the reloader, once the models are up to date: brings in what has changed in each scene's file.
void scenes_reload(lua_State *L);
