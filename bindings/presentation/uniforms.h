// The values that a game gives to its shaders.
#pragma once

#include <lua.h>

#include "simulation/materials.h"

// Sets the uniform named by the string at `key`. Nil takes it out. An error leaves the rest as they were.
void set_uniform(lua_State *L, sn_uniforms *uniforms, int key, int value);

// Sets those of a table. An error may leave some of them set.
void set_uniforms(lua_State *L, sn_uniforms *uniforms, int table);

// Nil if there is none of that name.
void push_uniform(lua_State *L, const sn_uniforms *uniforms, const char *name);
