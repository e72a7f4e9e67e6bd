// Tasks: coroutines that wait on the simulation's clock. Gives sinew.task, sinew.wait and sinew.wait_ticks.
#pragma once

#include <lua.h>
#include <stdbool.h>

// Resumes the tasks that are due, oldest first. Call it once in each unpaused tick, after sinew.update. It is
// a lua_CFunction to be called under lua_pcall: a task's error is raised with the task's own traceback.
int tasks_run(lua_State *L);

// Whether `L` is a task's own coroutine.
bool is_task_thread(lua_State *L);

// Pushes a list of the coroutines of the tasks that have not ended, oldest first.
void tasks_push_coroutines(lua_State *L);
