// Runs a declared test, and gives it the object with which it drives its game.
#pragma once

#include "host/play/display.h"
#include "host/play/instance.h"

typedef enum test_outcome { TEST_PASSED, TEST_FAILED, TEST_SKIPPED } test_outcome;

// What a test drives.
typedef struct test_subject {
    instance *instance;
    display display;
} test_subject;

// Runs the test of this number from the file that has just run. Unless it passed, this pushes the error or
// the reason for skipping.
test_outcome tests_run(test_subject *subject, int number);
