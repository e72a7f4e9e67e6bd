// sinew test: finds test files, and runs each of their tests in a fresh game.
#include "core/system.h"
#include "host/command/commands.h"
#include "host/command/test_api.h"
#include "host/play/problem.h"
#include "host/play/test_list.h"
#include "platform/terminal.h"

#include <string.h>

#define TEST_SUFFIX "_test.lua"

// This also stops the search at a symbolic link that leads back to its own folder.
enum { MAX_FOLDER_DEPTH = 32 };

typedef struct runner {
    const options *options;
    int files, outcomes[TEST_SKIPPED + 1];
} runner;

static void print_indented(const char *text)
{
    while (*text) {
        int length = (int)strcspn(text, "\n");
        printf("          %.*s\n", length, text);
        text += length + (text[length] == '\n');
    }
}

static void count_outcome(runner *self, lua_State *L, const char *name, test_outcome outcome)
{
    static const char *const WORDS[] = {
        [TEST_PASSED] = "ok", [TEST_FAILED] = "FAIL", [TEST_SKIPPED] = "skip"};
    self->outcomes[outcome]++;
    printf("  %-4s  %s\n", WORDS[outcome], name);
    if (outcome != TEST_PASSED) {
        problem why;
        problem_take(&why, L);
        print_indented(why.text);
    }
    fflush(stdout);
}

static bool open_file(instance *tested, const game_files *files)
{
    tested->files = *files;
    tested->host.tests = TESTS_DECLARING;
    tested->host.exit_code = NOT_GIVEN;
    tested->host.profile = (sn_tick_profile){0};
    return instance_open_lua(tested) && instance_run_main(tested);
}

// Each test gets a fresh game, so the file is run again for each.
static void run_tests(runner *self, test_subject *subject, const game_files *files)
{
    const char *filter = self->options->filter;
    bool is_fresh = false;
    for (int number = 1; !sn_interrupted(); number++) {
        if (!is_fresh && !open_file(subject->instance, files)) {
            count_outcome(self, subject->instance->game.L, "the file does not load", TEST_FAILED);
            return;
        }
        lua_State *L = subject->instance->game.L;
        int count = tests_count(L);
        if (count == 0) {
            lua_pushliteral(L, "declare one with sinew.test(name, function(t) ... end)");
            count_outcome(self, L, "the file has no tests", TEST_FAILED);
        }
        if (number > count)
            return;
        lua_settop(L, 0);
        const char *name = tests_push_name(L, number);
        is_fresh = filter && !strstr(name, filter);
        if (!is_fresh)
            count_outcome(self, L, name, tests_run(subject, number));
        if (number == count)
            return;
    }
}

static void run_file(runner *self, const char *path)
{
    game_files files;
    sn_error error;
    instance *tested =
        find_game(&files, path, &error) ? instance_create(&files, self->options, false, &error) : NULL;
    self->files++;
    if (!tested) {
        report("%s", error.message);
        self->outcomes[TEST_FAILED]++;
        return;
    }
    puts(path);
    tested->host.storage = STORAGE_IN_LUA;
    test_subject subject = {tested, {.game = &tested->game, .options = self->options, .offscreen = true}};
    run_tests(self, &subject, &files);
    display_close(&subject.display);
    instance_destroy(tested);
}

typedef struct folder_walk {
    runner *runner;
    const char *folder;
    int depth;
} folder_walk;

static void run_folder(runner *self, const char *folder, int depth);

static void visit(void *user, const char *name)
{
    const folder_walk *walk = user;
    char path[SN_PATH_SIZE];
    if (name[0] == '.' || sn_interrupted() || !sn_path_join(path, walk->folder, name, NULL))
        return;
    if (sn_file_kind_of(path) == SN_FILE_FOLDER)
        run_folder(walk->runner, path, walk->depth + 1);
    else if (sn_path_has_extension(name, TEST_SUFFIX))
        run_file(walk->runner, path);
}

static void run_folder(runner *self, const char *folder, int depth)
{
    sn_error error;
    folder_walk walk = {self, folder, depth};
    if (depth > MAX_FOLDER_DEPTH || sn_folder_list(folder, visit, &walk, &error))
        return;
    report("cannot look for tests in %s: %s", folder, error.message);
    self->outcomes[TEST_FAILED]++;
}

static bool run_path(runner *self, const char *path)
{
    int files_before = self->files;
    sn_file_kind kind = sn_file_kind_of(path);
    if (kind == SN_FILE_FOLDER)
        run_folder(self, path, 0);
    else if (kind != SN_FILE_MISSING)
        run_file(self, path);
    if (kind == SN_FILE_MISSING)
        report("cannot find the tests %s: there is no such file or folder", path);
    else if (self->files == files_before && !sn_interrupted())
        report("there is no file named *" TEST_SUFFIX " in %s", strcmp(path, ".") ? path : "this folder");
    return self->files > files_before;
}

static void on_interrupt(int count)
{
    (void)count;
    watchdog_interrupt();
}

exit_code command_test(const options *given)
{
    runner self = {.options = given};
    double start = sn_clock_seconds();
    sn_on_interrupt(on_interrupt);
    bool found = given->operand_count > 0 || run_path(&self, ".");
    for (int i = 0; i < given->operand_count; i++)
        found &= run_path(&self, given->operands[i]);

    const int *counts = self.outcomes;
    if (self.files > 0)
        printf("\n%d passed, %d failed, %d skipped, in %.2f s\n", counts[TEST_PASSED], counts[TEST_FAILED],
               counts[TEST_SKIPPED], sn_clock_seconds() - start);
    if (sn_interrupted())
        return EXIT_INTERRUPTED;
    bool ran = counts[TEST_PASSED] + counts[TEST_FAILED] + counts[TEST_SKIPPED] > 0;
    if (found && !ran)
        report("no test has \"%s\" in its name", given->filter);
    return found && ran && counts[TEST_FAILED] == 0 ? EXIT_OK : EXIT_ERROR;
}
