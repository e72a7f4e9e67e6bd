// The one block of memory that holds all simulation state, at an address that never changes. The allocator's
// own records are inside it too, so that a copy of it is a snapshot of everything.
//
// Its limit is checked at the door: whatever creates something first asks sn_heap_admit, and whatever a
// script sizes goes through sn_heap_try_resize. The other allocations draw on a large reserve beyond the
// limit and never return NULL, so that a tick is never left half done.
//
// One thread at a time: workers never allocate.
#pragma once

#include <stddef.h>

#include <sinew/core/error.h>

typedef struct sn_heap sn_heap;

#define SN_HEAP_DEFAULT_LIMIT ((size_t)2 << 30)

// Reserves address space; memory is taken only as it is used.
sn_heap *sn_heap_create(size_t limit, sn_error *error);
// Frees everything that was allocated from it.
void sn_heap_destroy(sn_heap *heap);

// Whether this many more bytes fit under the limit.
bool sn_heap_admit(sn_heap *heap, size_t size, sn_error *error);

// Between these two everything is admitted: for the parts of something that is already through the door, such
// as a character's limbs. They nest.
void sn_heap_open_reserve(sn_heap *heap);
void sn_heap_close_reserve(sn_heap *heap);

// Zeroed, and aligned to 16 bytes.
void *sn_heap_alloc(sn_heap *heap, size_t size);
// Like realloc: the payload may be NULL, and added bytes are not zeroed.
void *sn_heap_resize(sn_heap *heap, void *payload, size_t size);
// The same, but returns NULL and leaves the payload alone rather than grow past the limit.
void *sn_heap_try_resize(sn_heap *heap, void *payload, size_t size);
// The payload may be NULL.
void sn_heap_free(sn_heap *heap, void *payload);
// NULL gives NULL.
char *sn_heap_copy_string(sn_heap *heap, const char *text);

#define SN_HEAP_NEW(heap, type, count) ((type *)sn_heap_alloc(heap, sizeof(type) * (size_t)(count)))

size_t sn_heap_limit(const sn_heap *heap);
// Bytes in live blocks, with their headers.
size_t sn_heap_used(const sn_heap *heap);
// Bytes that a snapshot covers.
size_t sn_heap_extent(const sn_heap *heap);

// Checks the allocator's records.
bool sn_heap_validate(const sn_heap *heap, sn_error *error);
