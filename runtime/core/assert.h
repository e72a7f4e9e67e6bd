// Invariants of the engine itself. They are checked in the test and sanitizer builds, and cost nothing in the
// others. What a caller can get wrong is not asserted: it gets an sn_error.
#pragma once

#include "core/system.h"

#ifndef SN_ASSERTIONS
#define SN_ASSERTIONS 0
#endif

// The condition must have no side effects: other builds do not evaluate it.
#define SN_ASSERT(condition)       \
    (!SN_ASSERTIONS || (condition) \
         ? (void)0                 \
         : sn_fatal("%s:%d: assertion failed: %s", __FILE__, __LINE__, #condition))

// Makes a call that takes an sn_error but cannot fail here, in every build. The call returns true for
// success, and is given `sn_unexpected` as its error: SN_MUST(sn_body_set_mass(world, body, 1,
// sn_unexpected)).
#define SN_MUST(call)                                                                            \
    do {                                                                                         \
        sn_error sn_unexpected[1];                                                               \
        if (!(call) && SN_ASSERTIONS)                                                            \
            sn_fatal("%s:%d: %s failed: %s", __FILE__, __LINE__, #call, sn_unexpected->message); \
    } while (0)
