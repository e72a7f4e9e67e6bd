// A look at a game that has stopped. It begins with a snapshot and ends by restoring it, so whatever is
// allocated, called or assigned in between, the game goes on from the very bytes that it stopped with.
//
// It runs on a coroutine of its own, which leaves the stopped stacks as they are, and lets the watchdog work.
#pragma once

#include <lauxlib.h>

#include "host/debug/connection.h"
#include "host/play/instance.h"

enum {
    MAX_RUNNING_COROUTINES = 200, // Lua's own limit
    ROOM_TO_BEGIN = 64 << 10,     // bytes of the heap that are allocated outside a protected call
};

typedef struct inspection {
    instance *instance;
    sn_snapshot *before;
    lua_State *L;
    lua_State *running[MAX_RUNNING_COROUTINES]; // each was resumed by the next
    int running_count;
    sn_writer frames; // each call_frame that has been given an id
} inspection;

// `L` is the coroutine in control, or the main one between ticks. The game has stopped in `stopped`, which is
// the same unless that has just failed. False if there is no memory for it.
bool inspection_begin(inspection *self, instance *stopped_game, lua_State *L, lua_State *stopped);
void inspection_end(inspection *self);

// One of the editor's questions. The function that answers it has this as its argument, and raises an error
// if it cannot.
typedef struct question {
    inspection *inspection;
    const cJSON *arguments;
    cJSON *answer;
    int first_line, first_column; // the editor counts from 0 or 1
} question;

// Calls a function with one light userdata. Nothing that it does is heard, written or journalled.
bool inspection_call(inspection *self, lua_CFunction function, void *data, sn_error *error);

typedef struct call_frame {
    lua_State *thread;
    int level;
} call_frame;

// Ids start at 1, and last as long as the inspection. An unknown one raises an error.
int inspection_id_of_frame(inspection *self, call_frame frame);
call_frame inspection_frame(inspection *self, int id);
int inspection_keep_value(lua_State *L, int index);
void inspection_push_value(lua_State *L, int id);

// Fills `record` for lua_getinfo and lua_getlocal, and makes room on the frame's stack, or raises an error.
void check_frame(lua_State *L, call_frame frame, lua_Debug *record);

// From a lua_Debug's source: whether the code is in one of the game's own files.
bool is_game_source(const char *source);
