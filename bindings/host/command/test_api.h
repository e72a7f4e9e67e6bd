// sinew.test, and the object that a test is given.
#pragma once

#include "host/play/host.h"

typedef enum test_outcome { TEST_PASSED, TEST_FAILED, TEST_SKIPPED } test_outcome;

// These are about the tests that the file which has just run declared, counted from 1.
int tests_count(lua_State *L);
const char *tests_push_name(lua_State *L, int number);

// Unless it passed, this pushes the error or the reason for skipping.
test_outcome tests_run(lua_State *L, int number);
