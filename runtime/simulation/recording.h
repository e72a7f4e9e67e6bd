// The file format of a journal, which docs/rewind.md describes. A recording is only ever appended to, and any
// beginning of one is a recording too, so it survives the death of the process that writes it.
#pragma once

#include "simulation/journal.h"

#include <sinew/core/error.h>

enum { SN_RECORDING_VERSION = 3, SN_MAX_RECORDED_ARGUMENTS = 1024 };

// Encodes into `pending`, which the caller writes out and empties. Start from all zero.
typedef struct sn_recorder {
    sn_writer pending;
    uint32_t check;  // of the latest record
    uint64_t length; // moments recorded
} sn_recorder;

void sn_recorder_start(sn_recorder *recorder, uint64_t seed, const char *const *arguments,
                       int argument_count);

// Makes this moment the recording's last: catches up to it, or, after a rewind, takes back what followed.
void sn_recorder_add(sn_recorder *recorder, const sn_journal *journal, uint64_t moment);

void sn_recorder_finish(sn_recorder *recorder);

typedef struct sn_recording {
    uint32_t simulation_version; // of the build that made it: its hashes hold for no other
    uint64_t seed;
    char **arguments;
    int argument_count;
    sn_journal journal;
    bool finished; // false when its writer was killed, or the file was cut short
} sn_recording;

// The bytes are untrusted. On failure there is nothing to free.
bool sn_recording_read(sn_recording *recording, const void *bytes, size_t size, sn_error *error);
void sn_recording_free(sn_recording *recording);
