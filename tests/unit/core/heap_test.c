#include <sinew/core/snapshot.h>

#include "core/pool.h"
#include "support/test.h"

#include <string.h>

enum { SLOTS = 200 };

// Lives in the heap, so that a snapshot takes it back too. Each block is filled with its slot's number.
typedef struct blocks {
    unsigned char *at[SLOTS];
    size_t sizes[SLOTS];
    sn_random random;
} blocks;

static uint64_t churn(sn_heap *heap, blocks *held, int count)
{
    uint64_t digest = 0;
    for (int i = 0; i < count; i++) {
        int slot = sn_random_index(&held->random, SLOTS), scale = 2 << sn_random_index(&held->random, 16);
        size_t size = (size_t)sn_random_index(&held->random, scale),
               kept = size < held->sizes[slot] ? size : held->sizes[slot];
        if (size % 5 == 0) {
            sn_heap_free(heap, held->at[slot]);
            held->at[slot] = NULL;
            held->sizes[slot] = 0;
            continue;
        }
        unsigned char *block = held->at[slot] =
            sn_heap_resize(heap, held->at[slot], held->sizes[slot] = size);
        assert_int_equal((uintptr_t)block % 16, 0);
        assert_true(kept == 0 || (block[0] == slot && memcmp(block, block + 1, kept - 1) == 0));
        memset(block, slot, size);
        digest = sn_hash_mix(digest + (uintptr_t)block);
    }
    assert_true(sn_heap_validate(heap, NULL));
    return digest;
}

TEST(blocks_keep_their_contents_and_all_memory_comes_back)
{
    sn_heap *heap = sn_heap_create(SN_HEAP_DEFAULT_LIMIT, NULL);
    blocks *held = SN_HEAP_NEW(heap, blocks, 1);
    size_t used = sn_heap_used(heap);
    churn(heap, held, 20000);
    for (int i = 0; i < SLOTS; i++)
        sn_heap_free(heap, held->at[i]);
    assert_int_equal(sn_heap_used(heap), used);
    sn_heap_destroy(heap);
}

TEST(a_restored_heap_goes_on_exactly_as_it_did)
{
    sn_heap *heap = sn_heap_create(SN_HEAP_DEFAULT_LIMIT, NULL);
    sn_snapshot_store *store = sn_snapshot_store_create(heap);
    blocks *held = SN_HEAP_NEW(heap, blocks, 1);
    sn_snapshot *snapshots[8];
    uint64_t digests[8];
    for (int i = 0; i < 8; i++) {
        snapshots[i] = sn_snapshot_take(store);
        digests[i] = churn(heap, held, 300);
    }
    for (int i = 0; i < 8; i++) {
        int back = i * 5 % 8;
        sn_snapshot_restore(store, snapshots[back]);
        assert_int_equal(churn(heap, held, 300), digests[back]);
        sn_snapshot_release(store, snapshots[back]);
    }
    assert_int_equal(sn_snapshot_store_bytes(store), 0);
    sn_snapshot_store_destroy(store);
    sn_heap_destroy(heap);
}

TEST(the_limit_refuses_and_leaves_the_block_alone)
{
    sn_heap *heap = sn_heap_create(1 << 20, NULL);
    char *text = sn_heap_copy_string(heap, "kept");
    assert_false(sn_heap_admit(heap, 2 << 20, NULL));
    assert_null(sn_heap_try_resize(heap, text, 2 << 20));
    assert_string_equal(text, "kept");
    sn_heap_destroy(heap);
}

TEST(a_released_handle_is_never_taken_for_its_successor)
{
    sn_heap *heap = sn_heap_create(1 << 20, NULL);
    sn_pool pool = {0};
    sn_handle first = sn_pool_acquire(heap, &pool);
    sn_pool_release(heap, &pool, first);
    sn_handle second = sn_pool_acquire(heap, &pool);
    assert_int_equal(first.index, second.index);
    assert_false(sn_pool_is_live(&pool, first));
    assert_false(sn_pool_is_live(&pool, SN_HANDLE_NULL));
    assert_true(sn_pool_is_live(&pool, second));
    sn_heap_destroy(heap);
}

int main(void)
{
    return RUN_TESTS(cmocka_unit_test(blocks_keep_their_contents_and_all_memory_comes_back),
                     cmocka_unit_test(a_restored_heap_goes_on_exactly_as_it_did),
                     cmocka_unit_test(the_limit_refuses_and_leaves_the_block_alone),
                     cmocka_unit_test(a_released_handle_is_never_taken_for_its_successor));
}
