// Temporary memory outside the heap, freed in the reverse order of use. One thread at a time.
//
//     size_t mark = sn_scratch_mark(scratch);
//     int *order = SN_SCRATCH_NEW(scratch, int, count);
//     sn_scratch_release(scratch, mark);
#pragma once

#include <sinew/core/context.h>

// NULL if there is no address space.
sn_scratch *sn_scratch_create(size_t capacity);
void sn_scratch_destroy(sn_scratch *scratch);

// Aligned to 64 bytes, not zeroed, never NULL: the caller bounds the size by things that are in the heap.
void *sn_scratch_alloc(sn_scratch *scratch, size_t size);
void *sn_scratch_alloc_zeroed(sn_scratch *scratch, size_t size);

// The bytes that are left.
size_t sn_scratch_room(const sn_scratch *scratch);

size_t sn_scratch_mark(const sn_scratch *scratch);
void sn_scratch_release(sn_scratch *scratch, size_t mark);

#define SN_SCRATCH_NEW(scratch, type, count) \
    ((type *)sn_scratch_alloc(scratch, sizeof(type) * (size_t)(count)))
#define SN_SCRATCH_NEW_ZEROED(scratch, type, count) \
    ((type *)sn_scratch_alloc_zeroed(scratch, sizeof(type) * (size_t)(count)))

// The same for all of a context's scratch memory, around a job whose workers leave their results in their
// own.
typedef struct sn_scratch_marks {
    size_t shared, workers[SN_MAX_THREADS];
} sn_scratch_marks;

sn_scratch_marks sn_scratch_mark_all(const sn_context *context);
void sn_scratch_release_all(const sn_context *context, const sn_scratch_marks *marks);
