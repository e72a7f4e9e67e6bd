#include "core/system.h"

#include <malloc.h>
#include <stdint.h>
#include <windows.h>

void *sn_pages_reserve(size_t size)
{
    return VirtualAlloc(NULL, size, MEM_RESERVE, PAGE_NOACCESS);
}

bool sn_pages_commit(void *start, size_t size)
{
    return VirtualAlloc(start, size, MEM_COMMIT, PAGE_READWRITE) != NULL;
}

void sn_pages_release(void *pages, size_t size)
{
    (void)size;
    VirtualFree(pages, 0, MEM_RELEASE);
}

void sn_pages_discard(void *start, size_t size)
{
    size_t lead = (SN_PAGE_SIZE - (uintptr_t)start % SN_PAGE_SIZE) % SN_PAGE_SIZE;
    if (size >= lead + SN_PAGE_SIZE)
        VirtualAlloc((char *)start + lead, (size - lead) / SN_PAGE_SIZE * SN_PAGE_SIZE, MEM_RESET,
                     PAGE_READWRITE);
}

void *sn_aligned_alloc(size_t alignment, size_t size)
{
    return _aligned_malloc(size, alignment);
}

void sn_aligned_free(void *block)
{
    _aligned_free(block);
}

// Large pages need a privilege that players do not have.
void *sn_huge_page_alloc(void)
{
    return sn_aligned_alloc(SN_PAGE_SIZE, SN_HUGE_PAGE_SIZE);
}

size_t sn_address_space_limit(void)
{
    return SIZE_MAX;
}

int sn_processor_count(void)
{
    SYSTEM_INFO system;
    GetSystemInfo(&system);
    return (int)system.dwNumberOfProcessors;
}

double sn_clock_seconds(void)
{
    LARGE_INTEGER now, frequency;
    QueryPerformanceCounter(&now);
    QueryPerformanceFrequency(&frequency);
    return (double)now.QuadPart / (double)frequency.QuadPart;
}
