// The few operating-system services that the simulation needs.
#pragma once

#include <stddef.h>

#include <sinew/core/error.h>

#define SN_PAGE_SIZE ((size_t)4096)

// Zeroed address space that takes memory only where it is written. NULL if there is none.
void *sn_pages_reserve(size_t size);
void sn_pages_release(void *pages, size_t size);
// Returns the memory behind the whole pages of a range. What they then hold is unspecified.
void sn_pages_discard(void *start, size_t size);

#define SN_HUGE_PAGE_SIZE ((size_t)2 << 20)

// That many bytes to free(), in one huge page where the system has them: filling it takes one fault, not 512.
void *sn_huge_page_alloc(void);

int sn_processor_count(void);

// What `ulimit -v` allows this process, in bytes, or SIZE_MAX.
size_t sn_address_space_limit(void);

// Monotonic, for measuring. It must never reach simulation state.
double sn_clock_seconds(void);

// For what cannot be survived: prints the message and aborts.
_Noreturn void sn_fatal(const char *format, ...) SN_PRINTF(1, 2);
