// Reads options from the command line, and describes them.
#pragma once

#include <sinew/core/context.h>

#include "host/options.h"

#include <stdio.h>

// Groups of options. Each command takes some of them.
enum {
    OPTIONS_ENGINE = 1,
    OPTIONS_RUN = 2,
    OPTIONS_DEMO = 4,
    OPTIONS_PACK = 8,
    OPTIONS_TEST = 16,
    OPTIONS_DEVELOP = 32, // those of a run that a packed game lacks
    OPTIONS_PLAYER = 128, // those that only a packed game has
    OPTIONS_HELP = 64,    // every command takes it
};

// Parses the words that follow a command's name.
bool options_parse(options *parsed, const char *const *words, int count, unsigned groups, sn_error *error);

// A table of these groups' options, for --help.
void options_describe(FILE *out, unsigned groups);
