// A recording on disk: written as the game runs, and read for a replay.
#pragma once

#include "platform/file.h"
#include "simulation/recording.h"

#include <stdio.h>

// Start from all zero.
typedef struct record_file {
    const char *path;
    FILE *file; // NULL until the game has loaded, so that a game that fails to start overwrites nothing
    sn_recorder recorder;
    bool failed;
    char earlier[SN_PATH_SIZE]; // where the file that had this path is kept until the new one is finished
} record_file;

bool record_file_start(record_file *self, const char *path, uint64_t seed, const char *const *arguments,
                       int argument_count, sn_error *error);

// Makes this moment the last, and hands it to the operating system. Reports a failure, once.
void record_file_add(record_file *self, const sn_journal *journal, uint64_t moment);

// False if any of it could not be written.
bool record_file_finish(record_file *self);

bool record_file_read(sn_recording *recording, const char *path, sn_error *error);
