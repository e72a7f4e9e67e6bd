// Runs a function in a child process, so that its crash, hang or appetite becomes an error in this one.
#pragma once

#include "platform/file.h"

typedef struct sn_child_task {
    const char *name;     // what errors call it: "Assimp"
    const char *progress; // shown on a terminal if it is slow; may be NULL

    // Runs in a copy of this process that has no other threads and no standard streams. Returns bytes from
    // malloc, or false with an error.
    bool (*run)(void *user, sn_bytes *result, sn_error *error);
    void *user;

    int seconds;        // of processor time. It may take ten times as long by the clock
    size_t memory;      // bytes that it may add to what this process has
    size_t result_size; // the most that it may return
} sn_child_task;

// Waits for the task to end. The caller frees the result.
bool sn_child_run(const sn_child_task *task, sn_bytes *result, sn_error *error);
