// What a child process writes back, on every system.
#pragma once

#include "platform/child.h"

// A child may take this many times its processor time by the clock.
enum { SN_CHILD_CLOCK_ALLOWANCE = 10 };

// On success `size` bytes follow.
typedef struct sn_child_reply {
    uint64_t size;
    uint64_t succeeded;
    sn_error error;
} sn_child_reply;

// In the child: runs the function, and writes its reply. Returns the exit code.
int sn_child_answer(sn_child_function *run, void *user, int output);

// In the parent, once it has read a reply: allocates the result, or turns the reply into a failure.
void sn_child_make_room(const sn_child_task *task, sn_child_reply *reply, sn_bytes *result);

// For a child that has not answered yet. `start` is from sn_clock_seconds.
void sn_child_show_progress(const sn_child_task *task, double start);
