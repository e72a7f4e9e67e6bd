// Calling Lua from outside it.
#pragma once

#include <lua.h>
#include <stdbool.h>

// A message handler for lua_pcall. It turns the error into "file:line: message\nstack traceback:\n...",
// without the engine's own frames, and leaves a message that already has a traceback as it is.
int script_traceback(lua_State *L);

// The same for the error on top of `L`, which was raised in `thread`. Replaces it.
void add_traceback(lua_State *L, lua_State *thread);

// The engine calls the game's callbacks, so no line of Lua names them. Returns the frame's name in the table
// `sinew`, or NULL. Leaves up to four values on the stack.
const char *find_callback_name(lua_State *L, lua_Debug *frame);

// Whether its call gives a frame a name. Lua has only a placeholder for one such as `ai[state]()`.
bool has_call_name(const lua_Debug *frame);

// lua_pcall with script_traceback and the watchdog. On failure the message is on top of the stack.
bool script_call(lua_State *L, int argument_count, int result_count);

// The same, unseen by the debugger, the profiler and the game's own hook.
bool script_call_hidden(lua_State *L, int argument_count, int result_count);
