// Things in the heap, found by handle. All zeros is an empty roster.
#pragma once

#include "core/assert.h"
#include "core/pool.h"

typedef struct sn_roster {
    sn_pool pool;
    SN_ARRAY(void *) slots; // NULL where free
} sn_roster;

static inline sn_handle sn_roster_add(sn_heap *heap, sn_roster *roster, void *item)
{
    sn_handle handle = sn_pool_acquire(heap, &roster->pool);
    SN_ARRAY_RESIZE(heap, &roster->slots, sn_pool_slot_count(&roster->pool));
    roster->slots.items[handle.index] = item;
    return handle;
}

// Safe for any handle at all.
static inline void *sn_roster_find(const sn_roster *roster, sn_handle handle)
{
    return sn_pool_is_live(&roster->pool, handle) ? roster->slots.items[handle.index] : NULL;
}

// Frees the item too.
static inline void sn_roster_remove(sn_heap *heap, sn_roster *roster, sn_handle handle)
{
    SN_ASSERT(sn_roster_find(roster, handle));
    sn_heap_free(heap, roster->slots.items[handle.index]);
    roster->slots.items[handle.index] = NULL;
    sn_pool_release(heap, &roster->pool, handle);
}

// Starts from a null handle, and ends with one.
static inline sn_handle sn_roster_next(const sn_roster *roster, sn_handle after)
{
    for (int i = sn_handle_is_null(after) ? 0 : (int)after.index + 1; i < roster->slots.count; i++)
        if (roster->slots.items[i])
            return sn_pool_handle_at(&roster->pool, i);
    return SN_HANDLE_NULL;
}

// Takes an item out of an SN_ARRAY of pointers, keeping the order of the rest.
#define SN_UNLIST(list, item)                              \
    do {                                                   \
        int kept = 0;                                      \
        for (int at = 0; at < (list)->count; at++)         \
            if ((list)->items[at] != (item))               \
                (list)->items[kept++] = (list)->items[at]; \
        (list)->count = kept;                              \
    } while (0)

static inline void sn_roster_free(sn_heap *heap, sn_roster *roster)
{
    SN_ARRAY_FREE(heap, &roster->slots);
    sn_pool_free(heap, &roster->pool);
}
