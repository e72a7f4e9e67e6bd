#include "support/test.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { SKIPPED_EXIT_CODE = 77 };

static size_t skipped_count;

int run_test_list(const char *name, const struct CMUnitTest *tests, size_t count)
{
    if (_cmocka_run_group_tests(name, tests, count, NULL, NULL) != 0)
        return 1;
    return skipped_count == count ? SKIPPED_EXIT_CODE : 0;
}

void check_between(double actual, double low, double high, const char *what, const char *file, int line)
{
    if (actual >= low && actual <= high)
        return;
    print_error("%s is %.9g, outside [%.9g, %.9g]\n", what, actual, low, high);
    _fail(file, line);
}

void check_near(double actual, double expected, double tolerance, const char *what, const char *file,
                int line)
{
    check_between(actual, expected - tolerance, expected + tolerance, what, file, line);
}

void check_vec3_near(sn_vec3 actual, sn_vec3 expected, double distance, const char *what, const char *file,
                     int line)
{
    if (sn_vec3_distance(actual, expected) <= distance)
        return;
    print_error("%s is (%.7g, %.7g, %.7g), not within %g of (%.7g, %.7g, %.7g)\n", what, actual.x, actual.y,
                actual.z, distance, expected.x, expected.y, expected.z);
    _fail(file, line);
}

void check_contains(const char *text, const char *part, const char *file, int line)
{
    if (strstr(text, part))
        return;
    print_error("\"%s\" does not contain \"%s\"\n", text, part);
    _fail(file, line);
}

sn_context *test_context_with(int threads, sn_simd simd)
{
    sn_context_def def = sn_default_context_def();
    def.threads = threads;
    def.simd = simd;
    sn_error error;
    sn_context *context = sn_context_create(&def, &error);
    if (!context)
        fail_msg("%s", error.message);
    return context;
}

sn_context *test_context(void)
{
    return test_context_with(1, sn_simd_best());
}

const char *shared_file_or_skip(const char *name)
{
    static char path[4096];
    const char *folder = getenv("SINEW_SHARED");
    snprintf(path, sizeof path, "%s/%s", folder ? folder : "", name);
    if (!folder || access(path, R_OK) != 0) {
        skipped_count++;
        skip();
    }
    return path;
}
