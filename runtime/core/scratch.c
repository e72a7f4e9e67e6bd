#include "core/scratch.h"

#include <string.h>

#include "core/assert.h"
#include "core/sanitizer.h"
#include "core/system.h"

enum { ALIGNMENT = 64 };

// Sits at the start of its own pages.
struct sn_scratch {
    size_t capacity, used;
    size_t peak;
};

sn_scratch *sn_scratch_create(size_t capacity)
{
    sn_scratch *scratch = sn_pages_reserve(capacity);
    if (scratch)
        *scratch = (sn_scratch){.capacity = capacity, .used = ALIGNMENT, .peak = ALIGNMENT};
    return scratch;
}

void sn_scratch_destroy(sn_scratch *scratch)
{
    if (!scratch)
        return;
    SN_UNPOISON(scratch, scratch->peak);
    sn_pages_release(scratch, scratch->capacity);
}

void *sn_scratch_alloc(sn_scratch *scratch, size_t size)
{
    size_t padded = (size + ALIGNMENT - 1) & ~(size_t)(ALIGNMENT - 1);
    if (padded < size || padded > scratch->capacity - scratch->used)
        sn_fatal("out of scratch memory: %zu more bytes were needed", size);
    char *block = (char *)scratch + scratch->used;
    scratch->used += padded;
    if (scratch->used > scratch->peak)
        scratch->peak = scratch->used;
    SN_POISON(block, padded);
    SN_UNPOISON(block, size);
    return block;
}

void *sn_scratch_alloc_zeroed(sn_scratch *scratch, size_t size)
{
    return memset(sn_scratch_alloc(scratch, size), 0, size);
}

size_t sn_scratch_room(const sn_scratch *scratch)
{
    return scratch->capacity - scratch->used;
}

size_t sn_scratch_mark(const sn_scratch *scratch)
{
    return scratch->used;
}

void sn_scratch_release(sn_scratch *scratch, size_t mark)
{
    SN_ASSERT(mark >= ALIGNMENT && mark <= scratch->used);
    SN_POISON((char *)scratch + mark, scratch->used - mark);
    scratch->used = mark;
}

sn_scratch_marks sn_scratch_mark_all(const sn_context *context)
{
    sn_scratch_marks marks = {sn_scratch_mark(context->scratch)};
    for (int i = 0; i < context->threads; i++)
        marks.workers[i] = sn_scratch_mark(context->worker_scratch[i]);
    return marks;
}

void sn_scratch_release_all(const sn_context *context, const sn_scratch_marks *marks)
{
    for (int i = 0; i < context->threads; i++)
        sn_scratch_release(context->worker_scratch[i], marks->workers[i]);
    sn_scratch_release(context->scratch, marks->shared);
}
