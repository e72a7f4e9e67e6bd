// The editor's threads and their stacks. The main coroutine is one thread, and each task is another. Any
// other coroutine that is running is shown on top of the stack that resumed it.
#pragma once

#include "host/debug/inspection.h"

enum { MAIN_THREAD_ID = 1 };

// Each answers a question.
int answer_threads(lua_State *L);
int answer_stack_trace(lua_State *L);

// The same, with a "threadId" for where the game has stopped.
int answer_stopped_thread(lua_State *L);

void add_thread(cJSON *threads, int id, const char *name);

// The coroutine on top of a thread's stack. For an unknown id, it is the one that has stopped.
lua_State *coroutine_of_thread(inspection *look, int id);

// How many calls are under way in a coroutine: all of them, or those up to the last that is in a game's file.
int stack_depth(lua_State *thread);
int depth_of_game_call(lua_State *thread);

// Tells a coroutine from all others. It allocates nothing.
uint64_t coroutine_serial(lua_State *thread);
