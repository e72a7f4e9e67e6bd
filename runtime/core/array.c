#include "core/array.h"

#include <limits.h>

#include "core/heap_pages.h"

void *sn_array_grow(sn_heap *heap, void *items, int *capacity, int needed, size_t item_size)
{
    int64_t grown = (int64_t)*capacity + *capacity / 2 + 4;
    *capacity = grown > needed && grown <= INT_MAX ? (int)grown : needed;
    return sn_heap_outgrow(heap, items, (size_t)*capacity * item_size);
}
