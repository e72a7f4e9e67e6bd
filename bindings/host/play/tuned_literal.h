// Puts a tuned value in place of its default, in the text of a script.
#pragma once

#include "host/play/tunables.h"

// Writes the file's bytes, which end in a zero, with that one literal changed. Fails, saying why, unless the
// file has exactly one call for this name, whose default is a literal with the value that the game has seen.
bool tuned_literal_replace(const char *bytes, size_t size, const tunable *value, sn_writer *out,
                           sn_error *error);
