// What vectors, objects and modules have in common: a table of members by name, and errors for other names.
#pragma once

#include <lauxlib.h>
#include <stdbool.h>

// `get` pushes one value. For an object, both find it at index 1; `set` finds the new value at index 3.
typedef struct property {
    const char *name;
    lua_CFunction get;
    lua_CFunction set; // NULL if it is read-only
    bool outlives;     // it can be read after the object is destroyed
} property;

// With the table `sinew` on top of the stack, adds to its table `name`, or to `sinew` itself if that is NULL.
// Either list may be NULL. Reading a name that the table lacks is an error with a hint.
void module_add(lua_State *L, const char *name, const luaL_Reg *functions, const property *properties);

// Pushes the table `sinew`, which is also the global of that name.
void push_sinew_module(lua_State *L);

// Pushes a metatable that scripts cannot reach, for a type that errors call `name`.
void push_new_metatable(lua_State *L, const char *name);

// `owner has no member "key" (did you mean ...?)`, choosing among the keys of the table at `members`.
_Noreturn void raise_unknown_member(lua_State *L, int members, int key, const char *owner);

// Lists the keys of the table at `members` under a type's name in the registry's "sinew.members", where the
// tests find them to compare with the type definitions and to fuzz.
void catalogue_members(lua_State *L, const char *name, int members);
