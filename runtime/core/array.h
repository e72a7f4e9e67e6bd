// A growable array in the heap. All zeros is an empty array.
//
//     typedef SN_ARRAY(sn_vec3) point_array;
//     SN_ARRAY_PUSH(heap, &points, sn_v3(0, 1, 0));
//
// The macros evaluate the array argument more than once, and growing moves the items.
#pragma once

#include <stdint.h>

#include <sinew/core/heap.h>

#define SN_ARRAY(type)       \
    struct {                 \
        type *items;         \
        int count, capacity; \
    }

typedef SN_ARRAY(int) sn_int_array;
typedef SN_ARRAY(uint32_t) sn_u32_array;

// The length of a C array.
#define SN_COUNT_OF(array) ((int)(sizeof(array) / sizeof((array)[0])))

void *sn_array_grow(sn_heap *heap, void *items, int *capacity, int needed, size_t item_size);

#define SN_ARRAY_RESERVE(heap, array, needed)                                                      \
    ((needed) > (array)->capacity                                                                  \
         ? (void)((array)->items = sn_array_grow(heap, (array)->items, &(array)->capacity, needed, \
                                                 sizeof(__typeof__(*(array)->items))))             \
         : (void)0)

// Added items are not initialised.
#define SN_ARRAY_RESIZE(heap, array, new_count) \
    (SN_ARRAY_RESERVE(heap, array, new_count), (void)((array)->count = (new_count)))

#define SN_ARRAY_PUSH(heap, array, ...)                                                                 \
    (SN_ARRAY_RESERVE(heap, array, (array)->count + 1), (array)->items[(array)->count] = (__VA_ARGS__), \
     (void)(array)->count++)

// Moves the last item into the gap.
#define SN_ARRAY_REMOVE_SWAP(array, index) \
    ((array)->items[index] = (array)->items[(array)->count - 1], (void)(array)->count--)

#define SN_ARRAY_FREE(heap, array)                              \
    (sn_heap_free(heap, (array)->items), (array)->items = NULL, \
     (void)((array)->count = (array)->capacity = 0))
