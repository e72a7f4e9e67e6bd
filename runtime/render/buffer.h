// A growable array outside the heap, for data that lasts a frame. When memory runs out, or a script draws
// without end, further items are refused and the picture merely lacks them.
#pragma once

#include <stddef.h>

typedef struct sn_buffer {
    void *items;
    size_t count, capacity;
} sn_buffer;

// Room for `count` more items, not initialised, or NULL.
void *sn_buffer_extend(sn_buffer *buffer, size_t item_size, size_t count);
void sn_buffer_free(sn_buffer *buffer);

#define SN_BUFFER_ADD(buffer, type, count) ((type *)sn_buffer_extend(buffer, sizeof(type), count))
