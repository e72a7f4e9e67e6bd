// Runs a function in a child process, so that its crash, hang or appetite becomes an error in this one.
#pragma once

#include "platform/file.h"

// Runs in a process that has no other threads and no standard streams. Returns bytes from malloc, or false
// with an error.
typedef bool sn_child_function(void *user, sn_bytes *result, sn_error *error);

typedef struct sn_child_task {
    const char *name;     // what errors call it: "Assimp"
    const char *progress; // shown on a terminal if it is slow; may be NULL

    sn_child_function *run;
    void *user;
    size_t user_size; // on Windows the child has a copy of these bytes and nothing else, so they hold no
                      // pointers

    int seconds;        // of processor time. It may take ten times as long by the clock
    size_t memory;      // bytes that it may add to what this process has
    size_t result_size; // the most that it may return
} sn_child_task;

// Waits for the task to end. The caller frees the result.
bool sn_child_run(const sn_child_task *task, sn_bytes *result, sn_error *error);
