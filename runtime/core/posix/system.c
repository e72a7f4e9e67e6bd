#include "core/system.h"

#include <stdint.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <time.h>
#include <unistd.h>

void *sn_pages_reserve(size_t size)
{
    void *pages = mmap(NULL, size, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (pages == MAP_FAILED)
        return NULL;
#ifdef MADV_NOHUGEPAGE
    // A huge page would round each sparsely used reservation up to 2 MiB.
    madvise(pages, size, MADV_NOHUGEPAGE);
#endif
    return pages;
}

// Linux would commit pages as they are touched. Asking first, as Windows must, lets every test catch a page
// that was not asked for.
bool sn_pages_commit(void *start, size_t size)
{
    return mprotect(start, size, PROT_READ | PROT_WRITE) == 0;
}

void sn_pages_release(void *pages, size_t size)
{
    munmap(pages, size);
}

void sn_pages_discard(void *start, size_t size)
{
    size_t page = (size_t)sysconf(_SC_PAGESIZE);
    size_t lead = (page - (uintptr_t)start % page) % page;
    if (size >= lead + page)
        madvise((char *)start + lead, (size - lead) / page * page, MADV_DONTNEED);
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
    void *page = aligned_alloc(SN_HUGE_PAGE_SIZE, SN_HUGE_PAGE_SIZE);
#ifdef MADV_HUGEPAGE
    if (page)
        madvise(page, SN_HUGE_PAGE_SIZE, MADV_HUGEPAGE);
#endif
    return page;
}

size_t sn_address_space_limit(void)
{
    struct rlimit limit;
    return getrlimit(RLIMIT_AS, &limit) == 0 && limit.rlim_cur < SIZE_MAX ? (size_t)limit.rlim_cur : SIZE_MAX;
}

int sn_processor_count(void)
{
    long count = sysconf(_SC_NPROCESSORS_ONLN);
    return count > 0 ? (int)count : 1;
}

double sn_clock_seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}
