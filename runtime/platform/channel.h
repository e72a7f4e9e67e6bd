// Standard input and output, taken over for a protocol. Whatever the process and its children print from then
// on is captured, and they read an empty input, so nothing can get into the protocol's streams.
#pragma once

#include <sinew/core/error.h>

#include "core/bytes.h"

typedef enum sn_captured { SN_CAPTURED_OUTPUT, SN_CAPTURED_ERRORS } sn_captured;

// A process has one channel, which lasts until it ends.
bool sn_channel_open(sn_error *error);

// Waits up to `seconds` for bytes, and appends them. False once the input has ended.
bool sn_channel_read(sn_writer *bytes, double seconds);

// False if nobody is reading any more.
bool sn_channel_write(const void *bytes, size_t size);

// Appends what has been printed on that stream since the last call.
void sn_channel_take_captured(sn_captured stream, sn_writer *bytes);

// Writes to the standard error that the process started with.
void sn_channel_complain(const char *text);
