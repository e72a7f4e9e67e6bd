// How a call says why it refused. A refused call changes nothing.
#pragma once

#include <stdbool.h>

#define SN_PRINTF(format_index, first_argument) __attribute__((format(printf, format_index, first_argument)))

// One sentence for a person, with no final full stop: what is wrong and, where known, what to do.
typedef struct sn_error {
    char message[512];
} sn_error;

// Writes the message, if there is an error to write to, and returns false.
bool sn_fail(sn_error *error, const char *format, ...) SN_PRINTF(2, 3);

// Puts "context: " before the message already there, and returns false.
bool sn_fail_within(sn_error *error, const char *format, ...) SN_PRINTF(2, 3);

// Writes "sinew: warning: ..." to standard error.
void sn_warn(const char *format, ...) SN_PRINTF(1, 2);
