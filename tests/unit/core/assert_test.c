#include "core/assert.h"

#include <signal.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "core/pool.h"
#include "support/test.h"

// Runs the mistake in a child process, which must abort with the text in its message.
static void assert_aborts(void (*mistake)(void), const char *text)
{
    int ends[2];
    assert_int_equal(pipe(ends), 0);
    pid_t child = fork();
    assert_true(child >= 0);
    if (child == 0) {
        setrlimit(RLIMIT_CORE, &(struct rlimit){0});
        dup2(ends[1], STDERR_FILENO);
        mistake();
        _exit(0);
    }
    close(ends[1]);
    int status;
    assert_int_equal(waitpid(child, &status, 0), child);
    char message[1024] = "";
    assert_true(read(ends[0], message, sizeof message - 1) > 0);
    close(ends[0]);
    assert_true(WIFSIGNALED(status) && WTERMSIG(status) == SIGABRT);
    assert_contains(message, text);
}

static void release_a_handle_twice(void)
{
    sn_heap *heap = test_context()->heap;
    sn_pool pool = {0};
    sn_handle handle = sn_pool_acquire(heap, &pool);
    sn_pool_release(heap, &pool, handle);
    sn_pool_release(heap, &pool, handle);
}

static void insist_on_a_failure(void)
{
    SN_MUST(sn_fail(sn_unexpected, "out of %s", "luck"));
}

TEST(a_broken_invariant_aborts_and_says_why)
{
    if (!SN_ASSERTIONS)
        skip();
    assert_aborts(release_a_handle_twice, "assertion failed: sn_pool_is_live(pool, handle)");
    assert_aborts(insist_on_a_failure, "failed: out of luck");
}

static bool count_call(int *calls, sn_error *error)
{
    return ++*calls > 0 || sn_fail(error, "never");
}

TEST(a_call_that_must_succeed_is_made_once_in_every_build)
{
    int calls = 0;
    SN_MUST(count_call(&calls, sn_unexpected));
    assert_int_equal(calls, 1);
}

int main(void)
{
    return RUN_TESTS(cmocka_unit_test(a_broken_invariant_aborts_and_says_why),
                     cmocka_unit_test(a_call_that_must_succeed_is_made_once_in_every_build));
}
