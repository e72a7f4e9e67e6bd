// Reading UTF-8 that may be invalid.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { SN_REPLACEMENT_CHARACTER = 0xfffd };

// Decodes the character at `*offset`, which must be below `length`, and moves past it. A byte that starts no
// valid sequence is one SN_REPLACEMENT_CHARACTER.
uint32_t sn_utf8_next(const char *text, size_t length, size_t *offset);

// The offset of the first byte that starts no valid sequence, or `length`.
size_t sn_utf8_first_invalid(const char *text, size_t length);
