// Asks for memory to be brought into the cache, for loops that visit records out of order.
#pragma once

#include <stddef.h>

enum { SN_CACHE_LINE = 64 };

// Marks every function that only fetches: to GCC such a function has no effect, and it drops the call.
#define SN_FETCHES static inline __attribute__((always_inline))

SN_FETCHES void sn_prefetch_range(const void *start, const void *end)
{
#pragma GCC unroll 8
    for (const char *line = start; line < (const char *)end + SN_CACHE_LINE - 1; line += SN_CACHE_LINE)
        __builtin_prefetch(line);
}

SN_FETCHES void sn_prefetch(const void *record, size_t size)
{
    sn_prefetch_range(record, (const char *)record + size);
}

// Only as far as the second cache, for what is not needed at once.
SN_FETCHES void sn_prefetch_far(const void *record, size_t size)
{
#pragma GCC unroll 8
    for (size_t offset = 0; offset < size + SN_CACHE_LINE - 1; offset += SN_CACHE_LINE)
        __builtin_prefetch((const char *)record + (offset < size ? offset : size - 1), 0, 2);
}
