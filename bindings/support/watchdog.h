// Stops a script that runs for too long with a Lua error at the line it has reached. It measures processor
// time spent in Lua, by sampling, so a script runs at full speed under it.
#pragma once

#include <lua.h>

// The timer runs on the calling thread until every start has had its stop.
void watchdog_start(void);
void watchdog_stop(void);

// Each begin starts a new allowance: put a pair around a tick, a frame's drawing or a console line. Pairs may
// nest.
void watchdog_begin(void);
void watchdog_end(void);

// The allowance in seconds, 5 at first. Zero turns the watchdog off.
void watchdog_set_limit(lua_State *L, double seconds);

// Makes the script that is running, if one is, fail with "interrupted". Safe in a signal handler.
void watchdog_interrupt(void);
