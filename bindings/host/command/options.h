// The options of a run, as given on the command line.
#pragma once

#include <sinew/core/context.h>

#include <stdint.h>
#include <stdio.h>

typedef enum exit_code { EXIT_OK, EXIT_ERROR, EXIT_USAGE, EXIT_DIVERGED, EXIT_INTERRUPTED = 130 } exit_code;

// Groups of options. Each command takes some of them.
enum {
    OPTIONS_ENGINE = 1,
    OPTIONS_RUN = 2,
    OPTIONS_DEMO = 4,
    OPTIONS_PACK = 8,
    OPTIONS_TEST = 16,
    OPTIONS_DEVELOP = 32, // those of a run that a packed game lacks
    OPTIONS_HELP = 64,    // every command takes it
};

enum { MAX_OPERANDS = 64, NOT_GIVEN = -1 };

typedef struct options {
    const char *operands[MAX_OPERANDS]; // the words that are not options, such as the game
    int operand_count;
    const char *const *arguments; // what follows "--"
    int argument_count;

    bool help, headless, console, fullscreen;
    int64_t ticks, seed, threads, history_mib; // or NOT_GIVEN
    double fps;                                // or 0
    int simd, quality;                         // an sn_simd and an sn_quality, or NOT_GIVEN
    const char *screenshot, *frames, *trace, *record, *replay, *copy, *output, *filter; // or NULL
} options;

// Parses the words that follow a command's name.
bool options_parse(options *parsed, const char *const *words, int count, unsigned groups, sn_error *error);

// A table of these groups' options, for --help.
void options_describe(FILE *out, unsigned groups);
