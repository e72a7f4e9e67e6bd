// Open files and pipes, by the C library's numbers.
#pragma once

#include <stdbool.h>
#include <stddef.h>

#ifdef _WIN32
#define SN_NULL_DEVICE "NUL"
#else
#define SN_NULL_DEVICE "/dev/null"
#endif

// Writes all of the bytes, or returns false with errno set.
bool sn_descriptor_write(int file, const void *data, size_t size);

// Reads up to the size or the end of the file, and adds the count to `*done`. False, with errno set, on an
// error.
bool sn_descriptor_read(int file, void *data, size_t size, size_t *done);

// Waits up to `seconds` for bytes from a terminal, pipe or file, and gives as many as there are: none if time
// ran out or a signal came. False once the input has ended.
bool sn_descriptor_read_within(int file, double seconds, void *data, size_t capacity, size_t *count);

// A new number for the same file, which child processes do not get. -1 on failure.
int sn_descriptor_copy(int file);

// Makes a standard stream write to the end of `file`, or read from it, here and in child processes.
bool sn_descriptor_redirect(int stream, int file);
