#include "core/pool.h"

#include "core/assert.h"

sn_handle sn_pool_acquire(sn_heap *heap, sn_pool *pool)
{
    uint32_t index = (uint32_t)pool->generations.count;
    if (pool->free_slots.count > 0)
        index = pool->free_slots.items[--pool->free_slots.count];
    else
        SN_ARRAY_PUSH(heap, &pool->generations, 0);
    SN_ASSERT(pool->generations.items[index] % 2 == 0);
    pool->live_count++;
    return (sn_handle){index, ++pool->generations.items[index]};
}

void sn_pool_release(sn_heap *heap, sn_pool *pool, sn_handle handle)
{
    SN_ASSERT(sn_pool_is_live(pool, handle));
    pool->live_count--;
    // A slot whose generations have run out is retired, so that no old handle ever comes back to life.
    if (++pool->generations.items[handle.index] != 0)
        SN_ARRAY_PUSH(heap, &pool->free_slots, handle.index);
}

void sn_pool_free(sn_heap *heap, sn_pool *pool)
{
    SN_ARRAY_FREE(heap, &pool->generations);
    SN_ARRAY_FREE(heap, &pool->free_slots);
    pool->live_count = 0;
}
