#include "support/test.h"

#include "simulation/history.h"

#include <string.h>

enum { RATE = 60, STATE_SIZE = 64 << 10 };

// A game whose whole state is rewritten on every tick, and whose ticks are slow enough to want many
// snapshots.
typedef struct run {
    sn_heap *heap;
    sn_snapshot_store *store;
    sn_history *history;
    uint64_t *tick;
    unsigned char *state;
} run;

static run start(size_t budget)
{
    run self = {.heap = sn_heap_create(1 << 20, NULL)};
    self.store = sn_snapshot_store_create(self.heap);
    self.history = sn_history_create(self.store, budget);
    self.tick = SN_HEAP_NEW(self.heap, uint64_t, 1);
    self.state = sn_heap_alloc(self.heap, STATE_SIZE);
    return self;
}

static void finish(run *self)
{
    sn_history_destroy(self->history);
    assert_int_equal(sn_snapshot_store_bytes(self->store), 0);
    sn_snapshot_store_destroy(self->store);
    sn_heap_destroy(self->heap);
}

static void advance(run *self, int ticks)
{
    for (int i = 0; i < ticks; i++) {
        sn_history_before_tick(self->history, *self->tick, RATE);
        memset(self->state, (int)(++*self->tick % 251), STATE_SIZE);
        sn_history_after_tick(self->history, 10);
    }
}

TEST(a_tight_budget_thins_history_out_and_keeps_thirty_seconds)
{
    const size_t budget = (size_t)2 << 20;
    run self = start(budget);
    for (int second = 0; second < 50; second++) {
        advance(&self, RATE);
        assert_at_most((double)sn_snapshot_store_bytes(self.store), (double)budget);
    }
    for (uint64_t tick = 20 * RATE; tick < 50 * RATE; tick += 7) {
        sn_history_restore(self.history, tick);
        assert_at_most((double)*self.tick, (double)tick);
        assert_at_least((double)*self.tick, (double)tick - 10 * RATE);
        assert_int_equal(self.state[STATE_SIZE - 1], *self.tick % 251);
    }
    finish(&self);
}

TEST(an_edit_is_never_thinned_out)
{
    run self = start((size_t)1 << 20);
    advance(&self, 101);
    self.state[0] = 255;
    sn_history_keep_edit(self.history, *self.tick, RATE);
    advance(&self, 20 * RATE);
    sn_history_restore(self.history, 101);
    assert_int_equal(*self.tick, 101);
    assert_int_equal(self.state[0], 255);
    finish(&self);
}

TEST(playing_through_an_old_edit_drops_the_future_that_it_led_to)
{
    run self = start(SN_DEFAULT_HISTORY_BUDGET);
    advance(&self, 50);
    sn_history_keep_edit(self.history, 50, RATE);
    advance(&self, 50);
    sn_history_restore(self.history, 40);
    advance(&self, 49 - (int)*self.tick);
    assert_at_least((double)sn_history_nearest(self.history, 100), 50);
    advance(&self, 1);
    assert_at_most((double)sn_history_nearest(self.history, 100), 49);
    finish(&self);
}

int main(void)
{
    return RUN_TESTS(cmocka_unit_test(a_tight_budget_thins_history_out_and_keeps_thirty_seconds),
                     cmocka_unit_test(an_edit_is_never_thinned_out),
                     cmocka_unit_test(playing_through_an_old_edit_drops_the_future_that_it_led_to));
}
