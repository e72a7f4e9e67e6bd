// Calls the functions that a game sets in the table `sinew`, such as sinew.update.
#pragma once

#include <lua.h>
#include <stdbool.h>

// Pushes sinew[name] if the game has set it, or else pushes nothing and returns false.
bool push_callback(lua_State *L, const char *name);

// Calls one of the game's callbacks, if it has set it, with no arguments. A failure pushes its message.
bool call_callback(lua_State *L, const char *name);

// Calls sinew.load with the list on top of the stack, which it pops. Errors pass through.
void call_load_with(lua_State *L);
