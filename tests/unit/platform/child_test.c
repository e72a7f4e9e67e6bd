#include "support/test.h"

#include "platform/child.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>

enum { MIB = 1 << 20 };

static bool fill(void *size, sn_bytes *result, sn_error *error)
{
    *result = (sn_bytes){malloc(*(size_t *)size), *(size_t *)size};
    return result->data ? memset(result->data, 7, result->size) != NULL : sn_fail(error, "out of memory");
}

static bool die_of(void *signal, sn_bytes *result, sn_error *error)
{
    (void)result, (void)error;
    return raise((int)*(size_t *)signal) == 0;
}

static bool spin(void *user, sn_bytes *result, sn_error *error)
{
    (void)user, (void)result, (void)error;
    for (volatile bool forever = true; forever;)
        continue;
    return true;
}

static bool run(bool (*function)(void *, sn_bytes *, sn_error *), size_t size, sn_bytes *result,
                sn_error *error)
{
    sn_child_task task = {.name = "The task",
                          .run = function,
                          .user = &size,
                          .user_size = sizeof size,
                          .seconds = 1,
                          .memory = 64 * MIB,
                          .result_size = 2 * MIB};
    return sn_child_run(&task, result, error);
}

TEST(a_result_larger_than_a_pipe_comes_back_whole)
{
    sn_bytes result;
    assert_true(run(fill, MIB, &result, NULL));
    assert_int_equal(result.size, MIB);
    assert_int_equal(result.data[MIB - 1], 7);
    sn_bytes_free(&result);
}

TEST(a_crash_or_ctrl_c_is_an_error)
{
    sn_bytes result;
    sn_error error;
    assert_false(run(die_of, SIGABRT, &result, &error));
    assert_contains(error.message, "The task crashed");
    assert_false(run(die_of, SIGINT, &result, &error));
    assert_contains(error.message, "The task was interrupted");
}

TEST(an_endless_loop_is_ended)
{
    sn_bytes result;
    sn_error error;
    assert_false(run(spin, 0, &result, &error));
    assert_contains(error.message, "more than 1 s");
}

// Under a sanitizer a failed allocation ends the child instead, so the message varies.
TEST(memory_and_the_size_of_the_result_are_capped)
{
    sn_bytes result;
    sn_error error;
    assert_false(run(fill, 3 * MIB, &result, &error));
    assert_contains(error.message, "too large");
    assert_false(run(fill, 512 * MIB, &result, &error));
    assert_null(strstr(error.message, "too large"));
}

int main(void)
{
    return RUN_TESTS(cmocka_unit_test(a_result_larger_than_a_pipe_comes_back_whole),
                     cmocka_unit_test(a_crash_or_ctrl_c_is_an_error),
                     cmocka_unit_test(an_endless_loop_is_ended),
                     cmocka_unit_test(memory_and_the_size_of_the_result_are_capped));
}
