// Hands out slot indices with generations. The caller keeps its data in arrays of its own, by handle.index.
// All zeros is an empty pool.
#pragma once

#include <sinew/core/handle.h>

#include "core/array.h"

typedef struct sn_pool {
    sn_u32_array generations; // odd while the slot is in use
    sn_u32_array free_slots;
    int live_count;
} sn_pool;

// The index is one that was released, or else the old sn_pool_slot_count.
sn_handle sn_pool_acquire(sn_heap *heap, sn_pool *pool);
// The handle must be live.
void sn_pool_release(sn_heap *heap, sn_pool *pool, sn_handle handle);
void sn_pool_free(sn_heap *heap, sn_pool *pool);

static inline int sn_pool_slot_count(const sn_pool *pool)
{
    return pool->generations.count;
}

// The handle of what is in a slot; null for a free slot.
static inline sn_handle sn_pool_handle_at(const sn_pool *pool, int index)
{
    uint32_t generation = pool->generations.items[index];
    return (generation & 1) ? (sn_handle){(uint32_t)index, generation} : SN_HANDLE_NULL;
}

// Safe for any handle at all.
static inline bool sn_pool_is_live(const sn_pool *pool, sn_handle handle)
{
    return (handle.generation & 1) && handle.index < (uint32_t)pool->generations.count &&
           pool->generations.items[handle.index] == handle.generation;
}
