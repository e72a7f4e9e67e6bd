// The reloader's rules are written in Lua, in scripts/reload/. These are the parts that must be C: each
// function adds its own to the table on top of the stack. scripts/reload/native.lua describes them.
#pragma once

#include <lua.h>
#include <stdint.h>

void outline_register(lua_State *L);
void mentions_register(lua_State *L);
void fields_register(lua_State *L);
void flows_register(lua_State *L);
void search_register(lua_State *L);
void chunk_register(lua_State *L);
void walk_register(lua_State *L);
void fingerprint_register(lua_State *L);
void access_register(lua_State *L);

// A tag names a function: its file in the top 16 bits, then 24 bits each for the file's version and for the
// function's lineage, which stays the same from one version to the next.
enum { TAG_FILE_SHIFT = 48, TAG_VERSION_SHIFT = 24 };
#define TAG_VERSION_MASK (UINT64_C(0xffffff) << TAG_VERSION_SHIFT)

// The tag of the function at `index`, or 0.
uint64_t chunk_tag_of(lua_State *L, int index);
