// The heap as pages, for snapshots and arrays.
#pragma once

#include <sinew/core/heap.h>

// The first of the sn_heap_extent bytes that a snapshot covers: whole pages, with nothing of meaning beyond.
unsigned char *sn_heap_pages(sn_heap *heap);

// Brackets reading or overwriting the pages, the first `extent` bytes of which AddressSanitizer then allows.
void sn_heap_open_pages(sn_heap *heap, size_t extent);
void sn_heap_close_pages(sn_heap *heap);

// Sets the flag of each page that is wholly inside a free block, and so holds nothing of meaning.
void sn_heap_flag_free_pages(const sn_heap *heap, bool *flags);

// As sn_heap_resize, for a block that seldom grows: even a small one does not leave its old pages resident.
void *sn_heap_outgrow(sn_heap *heap, void *payload, size_t size);
