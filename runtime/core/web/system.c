// WebAssembly has one block of memory, which only grows, so a reservation comes from malloc. It is left
// untouched until it is committed, and until then the browser's system need not give it real memory.
#include "core/system.h"

#include <emscripten.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

int sn_page_memory_mib(void); // platform/web/library.js

void *sn_pages_reserve(size_t size)
{
    return aligned_alloc(SN_PAGE_SIZE, size);
}

bool sn_pages_commit(void *start, size_t size)
{
    memset(start, 0, size);
    return true;
}

void sn_pages_release(void *pages, size_t size)
{
    (void)size;
    free(pages);
}

// A page cannot give memory back.
void sn_pages_discard(void *start, size_t size)
{
    (void)start, (void)size;
}

void *sn_aligned_alloc(size_t alignment, size_t size)
{
    return aligned_alloc(alignment, (size + alignment - 1) & ~(alignment - 1));
}

void sn_aligned_free(void *block)
{
    free(block);
}

void *sn_huge_page_alloc(void)
{
    return aligned_alloc(SN_PAGE_SIZE, SN_HUGE_PAGE_SIZE);
}

size_t sn_address_space_limit(void)
{
    return SIZE_MAX;
}

size_t sn_page_heap_limit(void)
{
    return (size_t)sn_page_memory_mib() << 20;
}

// Threads would need the server to send special headers.
int sn_processor_count(void)
{
    return 1;
}

double sn_clock_seconds(void)
{
    return emscripten_get_now() * 1e-3;
}
