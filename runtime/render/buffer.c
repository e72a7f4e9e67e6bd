#include "render/buffer.h"

#include <stdlib.h>

enum { MAX_BYTES = 256 << 20, FIRST_CAPACITY = 64 };

void *sn_buffer_extend(sn_buffer *buffer, size_t item_size, size_t count)
{
    if (count > MAX_BYTES / item_size - buffer->count)
        return NULL;
    size_t needed = buffer->count + count;
    if (needed > buffer->capacity || !buffer->items) {
        size_t capacity = buffer->capacity ? buffer->capacity : FIRST_CAPACITY;
        while (capacity < needed)
            capacity *= 2;
        void *items = realloc(buffer->items, capacity * item_size);
        if (!items)
            return NULL;
        buffer->items = items;
        buffer->capacity = capacity;
    }
    void *room = (char *)buffer->items + buffer->count * item_size;
    buffer->count = needed;
    return room;
}

void sn_buffer_free(sn_buffer *buffer)
{
    free(buffer->items);
    *buffer = (sn_buffer){0};
}
