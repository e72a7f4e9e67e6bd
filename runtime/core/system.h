// The few operating-system services that the simulation needs. posix/, windows/ and web/ each implement them.
#pragma once

#include <stddef.h>

#include <sinew/core/error.h>

#define SN_PAGE_SIZE ((size_t)4096)

// Memory is reserved and committed in multiples of this, which every system's page size divides.
#define SN_COMMIT_SIZE ((size_t)1 << 20)

static inline size_t sn_round_to_commit_size(size_t size)
{
    return (size + SN_COMMIT_SIZE - 1) & ~(SN_COMMIT_SIZE - 1);
}

// Address space, which may not be touched until it is committed. NULL if there is none.
void *sn_pages_reserve(size_t size);
// Makes part of a reservation usable, and zero. Windows counts it against the system's memory from now on.
bool sn_pages_commit(void *start, size_t size);
void sn_pages_release(void *pages, size_t size);
// Returns the memory behind the whole pages of a range. What they then hold is unspecified.
void sn_pages_discard(void *start, size_t size);

// The alignment is a power of two. Windows cannot pass such a block to free().
void *sn_aligned_alloc(size_t alignment, size_t size);
void sn_aligned_free(void *block);

#define SN_HUGE_PAGE_SIZE ((size_t)2 << 20)

// That many bytes for sn_aligned_free, in one huge page where the system has them: filling it takes one
// fault, not 512.
void *sn_huge_page_alloc(void);

int sn_processor_count(void);

// What `ulimit -v` allows this process, in bytes, or SIZE_MAX.
size_t sn_address_space_limit(void);

// Monotonic, for measuring. It must never reach simulation state.
double sn_clock_seconds(void);

// For what cannot be survived: prints the message and aborts.
_Noreturn void sn_fatal(const char *format, ...) SN_PRINTF(1, 2);

#ifdef __EMSCRIPTEN__
// The heap's limit that the page asks for, in bytes.
size_t sn_page_heap_limit(void);
#endif
