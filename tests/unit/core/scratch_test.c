#include "core/scratch.h"
#include "support/test.h"

#include <string.h>

// Blocks of up to 4 MiB, nested at random, so that they cross from chunk to chunk in both directions.
static void nest(sn_scratch *scratch, sn_random *random, int depth)
{
    size_t mark = sn_scratch_mark(scratch);
    size_t size = 1 + (size_t)sn_random_index(random, 4 << sn_random_index(random, 21));
    unsigned char *block = memset(sn_scratch_alloc(scratch, size), depth, size);
    assert_int_equal((uintptr_t)block % 64, 0);
    for (int i = 0; depth > 0 && i < 2; i++)
        nest(scratch, random, depth - 1);
    assert_true(block[0] == depth && memcmp(block, block + 1, size - 1) == 0);
    sn_scratch_release(scratch, mark);
    assert_int_equal(sn_scratch_mark(scratch), mark);
}

TEST(blocks_keep_their_contents_as_it_grows)
{
    sn_scratch *scratch = sn_scratch_create(64 << 20);
    sn_random random = {1};
    nest(scratch, &random, 8);
    sn_scratch_destroy(scratch);
}

TEST(released_memory_is_used_again)
{
    sn_scratch *scratch = sn_scratch_create(64 << 20);
    size_t mark = sn_scratch_mark(scratch);
    void *first = sn_scratch_alloc(scratch, 5 << 20);
    assert_int_equal(sn_scratch_room(scratch), 59 << 20);
    sn_scratch_release(scratch, mark);
    assert_ptr_equal(sn_scratch_alloc(scratch, 6 << 20), first);
    sn_scratch_destroy(scratch);
}

int main(void)
{
    return RUN_TESTS(cmocka_unit_test(blocks_keep_their_contents_as_it_grows),
                     cmocka_unit_test(released_memory_is_used_again));
}
