// What the command line asks of a run, and the exit codes that answer it.
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef enum exit_code { EXIT_OK, EXIT_ERROR, EXIT_USAGE, EXIT_DIVERGED, EXIT_INTERRUPTED = 130 } exit_code;

enum { MAX_OPERANDS = 64, NOT_GIVEN = -1 };

typedef struct options {
    const char *operands[MAX_OPERANDS]; // the words that are not options, such as the game
    int operand_count;
    const char *const *arguments; // what follows "--"
    int argument_count;

    bool help, licences, headless, console, fullscreen;
    int64_t ticks, seed, threads, history_mib; // or NOT_GIVEN
    double fps;                                // or 0
    int simd, quality;                         // an sn_simd and an sn_quality, or NOT_GIVEN
    int target;                                // for pack_target_at, or NOT_GIVEN
    const char *screenshot, *frames, *trace, *profile, *record, *replay, *copy, *output, *filter; // or NULL
} options;
