// Gives Lua its memory from the heap, and stamps each table, function, coroutine and userdata with a serial
// number. Serials stand in for addresses, which differ between runs: they order keys, and tostring prints
// them.
#pragma once

#include "host/lua/state.h"

// Creates the Lua state. NULL if the heap is full.
lua_State *allocator_open_state(script_state *state);

// Later objects have greater serials. 0 for nil, booleans, numbers, strings and light userdata.
uint64_t allocator_serial(lua_State *L, int index);

// The same for a table, a closure or a userdata, from where Lua keeps its header.
uint64_t allocator_serial_of_block(const void *block);

// Gives the function at `index` the place in the order of the one it replaces.
void allocator_set_serial(lua_State *L, int index, uint64_t serial);

// Marks objects during a walk over everything reachable. A visit returns true the first time it meets an
// object.
void allocator_begin_walk(lua_State *L);
bool allocator_visit(lua_State *L, int index, uint64_t *serial);
bool allocator_was_visited(lua_State *L, int index);

// snprintf for one %p, as glibc writes it, whatever the system. A Lua that is built from source calls this.
int allocator_format_pointer(char *out, size_t size, const char *format, const void *pointer);
