// A stack in a chain of chunks, which grows as it is needed and is then kept.
#include "core/scratch.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "core/assert.h"
#include "core/prefetch.h"
#include "core/sanitizer.h"
#include "core/system.h"

enum { ALIGNMENT = 64 };

// Sits at the start of its own pages.
typedef struct chunk {
    struct chunk *previous, *next;
    size_t start; // the mark at which it was entered
    size_t size;
} chunk;

// It has a cache line to itself, because each worker writes to its own.
struct sn_scratch {
    _Alignas(SN_CACHE_LINE) chunk *current;
    size_t used; // of the current chunk, with its header
    size_t capacity;
};

static chunk *create_chunk(chunk *previous, size_t size)
{
    size = sn_round_to_commit_size(size);
    chunk *created = sn_pages_reserve(size);
    if (created && !sn_pages_commit(created, size)) {
        sn_pages_release(created, size);
        return NULL;
    }
    if (created)
        *created = (chunk){.previous = previous, .size = size};
    return created;
}

static void destroy_chunks_from(chunk *first)
{
    for (chunk *next; first; first = next) {
        next = first->next;
        SN_UNPOISON(first, first->size);
        sn_pages_release(first, first->size);
    }
}

sn_scratch *sn_scratch_create(size_t capacity)
{
    sn_scratch *scratch = sn_aligned_alloc(SN_CACHE_LINE, sizeof *scratch);
    chunk *first = scratch ? create_chunk(NULL, SN_COMMIT_SIZE) : NULL;
    if (!first) {
        sn_aligned_free(scratch);
        return NULL;
    }
    *scratch = (sn_scratch){first, ALIGNMENT, capacity & ~(size_t)(ALIGNMENT - 1)};
    return scratch;
}

void sn_scratch_destroy(sn_scratch *scratch)
{
    if (!scratch)
        return;
    sn_scratch_release(scratch, 0);
    destroy_chunks_from(scratch->current);
    sn_aligned_free(scratch);
}

// A new chunk has room to spare, so that a scene that grows a little each tick does not replace it each tick.
static void enter_next_chunk(sn_scratch *scratch, size_t size)
{
    chunk *full = scratch->current;
    if (!full->next || full->next->size - ALIGNMENT < size) {
        destroy_chunks_from(full->next);
        size_t larger = size > full->size ? size : full->size;
        full->next = larger < SIZE_MAX / 2 ? create_chunk(full, larger + larger / 2) : NULL;
    }
    if (!full->next)
        sn_fatal("out of memory: the system would not give %zu more bytes of scratch memory", size);
    full->next->start = sn_scratch_mark(scratch);
    scratch->current = full->next;
    scratch->used = ALIGNMENT;
}

void *sn_scratch_alloc(sn_scratch *scratch, size_t size)
{
    if (size > sn_scratch_room(scratch))
        sn_fatal("out of scratch memory: %zu more bytes were needed", size);
    if (size > scratch->current->size - scratch->used)
        enter_next_chunk(scratch, size);
    size_t padded = (size + ALIGNMENT - 1) & ~(size_t)(ALIGNMENT - 1);
    char *block = (char *)scratch->current + scratch->used;
    scratch->used += padded;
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
    return scratch->capacity - sn_scratch_mark(scratch);
}

// The bytes in use, which do not depend on how they are spread over chunks.
size_t sn_scratch_mark(const sn_scratch *scratch)
{
    return scratch->current->start + scratch->used - ALIGNMENT;
}

void sn_scratch_release(sn_scratch *scratch, size_t mark)
{
    SN_ASSERT(mark <= sn_scratch_mark(scratch));
    for (chunk *left; (left = scratch->current)->previous && mark <= left->start;) {
        SN_POISON((char *)left + ALIGNMENT, scratch->used - ALIGNMENT);
        scratch->current = left->previous;
        scratch->used = left->start - left->previous->start + ALIGNMENT;
    }
    size_t kept = mark - scratch->current->start + ALIGNMENT;
    SN_POISON((char *)scratch->current + kept, scratch->used - kept);
    scratch->used = kept;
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
