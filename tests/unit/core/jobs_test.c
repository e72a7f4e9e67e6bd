#include "core/jobs.h"
#include "support/test.h"

enum { MOST_ITEMS = 700 };

static void count_visits(void *data, int begin, int end, int worker)
{
    (void)worker;
    for (int i = begin; i < end; i++)
        ((int *)data)[i]++;
}

TEST(every_item_of_every_loop_is_done_once)
{
    static const int thread_counts[] = {1, 2, 8};
    sn_random random = {1};
    for (int i = 0; i < SN_COUNT_OF(thread_counts); i++) {
        sn_jobs *jobs = sn_jobs_create(thread_counts[i], NULL);
        for (int loop = 0; loop < 200; loop++) {
            int visits[MOST_ITEMS] = {0}, count = sn_random_index(&random, MOST_ITEMS);
            sn_jobs_for(jobs, count, 1 + loop % 40, count_visits, visits);
            for (int item = 0; item < MOST_ITEMS; item++)
                assert_int_equal(visits[item], item < count);
        }
        sn_jobs_destroy(jobs);
    }
}

int main(void)
{
    return RUN_TESTS(cmocka_unit_test(every_item_of_every_loop_is_done_once));
}
