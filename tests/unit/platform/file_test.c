// Saved games, packs and the cache of models are all written by sn_file_write.
#include "support/test.h"

#include "platform/child.h"
#include "platform/posix/temporary.h"
#include "platform/program.h"

#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

static char folder[SN_PATH_SIZE], path[SN_PATH_SIZE];

static int set_up(void **state)
{
    (void)state;
    return !(sn_temporary_folder_create(folder, NULL) && sn_path_join(path, folder, "file", NULL) &&
             sn_file_write(path, "earlier", 7, NULL));
}

static int tear_down(void **state)
{
    (void)state;
    sn_temporary_folder_remove(folder);
    return 0;
}

// The system sends a signal at the very byte that passes the limit on a file's size.
static bool write_past_the_limit(void *dies, sn_bytes *result, sn_error *error)
{
    (void)result;
    static const char bytes[8192];
    signal(SIGXFSZ, *(bool *)dies ? SIG_DFL : SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){sizeof bytes / 2, sizeof bytes / 2});
    return sn_file_write(path, bytes, sizeof bytes, error);
}

static void assert_is_the_file(void *user, const char *name)
{
    (void)user;
    assert_string_equal(name, "file");
}

static void fail_half_way(bool dies, const char *message)
{
    sn_child_task task = {"The writer", NULL,          write_past_the_limit, &dies,
                          sizeof dies,  .seconds = 10, .memory = 64 << 20};
    sn_bytes bytes;
    sn_error error;
    assert_false(sn_child_run(&task, &bytes, &error));
    assert_contains(error.message, message);
    assert_true(sn_file_read(path, 100, &bytes, NULL));
    assert_string_equal(bytes.data, "earlier");
    sn_bytes_free(&bytes);
}

TEST(a_write_that_runs_out_of_room_leaves_the_earlier_file_alone)
{
    fail_half_way(false, "too large");
    sn_folder_list(folder, assert_is_the_file, NULL, NULL);
}

TEST(a_kill_half_way_through_a_write_leaves_the_earlier_file_alone)
{
    fail_half_way(true, "crashed");
    int nameless = open(folder, O_TMPFILE | O_WRONLY, 0600);
    if (nameless < 0)
        skip();
    close(nameless);
    sn_folder_list(folder, assert_is_the_file, NULL, NULL);
}

static bool is_left_by_a_write(const char *suffix_format, int process)
{
    char suffix[32], left[SN_PATH_SIZE + 32];
    snprintf(suffix, sizeof suffix, suffix_format, process);
    snprintf(left, sizeof left, "%s%s", path, suffix);
    assert_true(sn_file_write(left, "half", 4, NULL) && sn_file_write(path, "later", 5, NULL));
    return sn_file_kind_of(left) == SN_FILE_REGULAR;
}

TEST(a_write_removes_what_a_killed_writer_left_and_nothing_else)
{
    pid_t ended = fork();
    if (ended == 0)
        _exit(0);
    assert_int_equal(waitpid(ended, NULL, 0), ended);
    assert_false(is_left_by_a_write(".%d.tmp", ended));
    assert_true(is_left_by_a_write(".%d.tmp", getppid()));
    assert_true(is_left_by_a_write(".%d.tmp.old", ended));
    assert_true(is_left_by_a_write(".0%d.tmp", ended));
    assert_true(is_left_by_a_write("s.%d.tmp", ended));
}

TEST(a_replaced_file_keeps_its_permissions)
{
    struct stat status;
    assert_true(chmod(path, 0710) == 0 && sn_file_write(path, "later", 5, NULL));
    assert_int_equal(stat(path, &status), 0);
    assert_int_equal(status.st_mode & 0777, 0710);
    assert_int_equal(status.st_size, 5);
}

TEST(temporary_files_go_where_the_environment_says)
{
    char held[SN_PATH_SIZE];
    setenv("TMPDIR", folder, 1);
    FILE *inside = sn_temporary_file_create(held), *nameless = sn_temporary_stream();
    setenv("TMPDIR", path, 1); // which is no folder
    FILE *refused = sn_temporary_stream();
    unsetenv("TMPDIR");
    assert_true(inside && nameless && !refused);
    assert_true(sn_path_is_inside(held, folder));
    assert_true(fclose(inside) == 0 && remove(held) == 0);
    sn_folder_list(folder, assert_is_the_file, NULL, NULL);
    fclose(nameless);
}

#define WITH_FILE(test) cmocka_unit_test_setup_teardown(test, set_up, tear_down)

int main(void)
{
    return RUN_TESTS(WITH_FILE(a_write_that_runs_out_of_room_leaves_the_earlier_file_alone),
                     WITH_FILE(a_kill_half_way_through_a_write_leaves_the_earlier_file_alone),
                     WITH_FILE(a_write_removes_what_a_killed_writer_left_and_nothing_else),
                     WITH_FILE(a_replaced_file_keeps_its_permissions),
                     WITH_FILE(temporary_files_go_where_the_environment_says));
}
