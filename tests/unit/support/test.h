// cmocka, with the assertions and fixtures that the unit tests share.
//
//     TEST(ball_rests_on_the_ground) { assert_near(height, 0.5, 1e-3); }
//     int main(void) { return RUN_TESTS(cmocka_unit_test(ball_rests_on_the_ground)); }
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include <sinew/core/context.h>
#include <sinew/core/math.h>

#include "core/array.h"
#include "core/random.h"

#define TEST(name) static void name(void **state __attribute__((unused)))

// The exit code: 0, 1 after a failure, or 77 if every test was skipped for want of the shared files.
#define RUN_TESTS(...)                                                \
    run_test_list(__FILE__, (const struct CMUnitTest[]){__VA_ARGS__}, \
                  sizeof((const struct CMUnitTest[]){__VA_ARGS__}) / sizeof(struct CMUnitTest))
int run_test_list(const char *name, const struct CMUnitTest *tests, size_t count);

// NaN fails all of these.
#define assert_near(actual, expected, tolerance) \
    check_near(actual, expected, tolerance, #actual, __FILE__, __LINE__)
#define assert_at_most(actual, limit) check_between(actual, -INFINITY, limit, #actual, __FILE__, __LINE__)
#define assert_at_least(actual, limit) check_between(actual, limit, INFINITY, #actual, __FILE__, __LINE__)
#define assert_vec3_near(actual, expected, distance) \
    check_vec3_near(actual, expected, distance, #actual, __FILE__, __LINE__)
#define assert_quat_near(actual, expected, angle)                                                       \
    check_between(sn_quat_angle_between(actual, expected), 0, angle, "the angle to " #actual, __FILE__, \
                  __LINE__)
#define assert_contains(text, part) check_contains(text, part, __FILE__, __LINE__)

void check_between(double actual, double low, double high, const char *what, const char *file, int line);
void check_near(double actual, double expected, double tolerance, const char *what, const char *file,
                int line);
void check_vec3_near(sn_vec3 actual, sn_vec3 expected, double distance, const char *what, const char *file,
                     int line);
void check_contains(const char *text, const char *part, const char *file, int line);

// The caller destroys it.
sn_context *test_context_with(int threads, sn_simd simd);
// One thread, the best SIMD path.
sn_context *test_context(void);

// The path of a file in the shared folder, such as "models/khronos_fox.glb", valid until the next call.
// Skips the running test if it is not there.
const char *shared_file_or_skip(const char *name);
