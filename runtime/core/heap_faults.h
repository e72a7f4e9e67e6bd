// Making the heap run out on purpose, for tests.
#pragma once

#include <sinew/core/heap.h>

// After this many more successes, sn_heap_admit and a growing sn_heap_try_resize are refused. A negative
// count turns it off. Returns the count that was left.
long sn_heap_refuse_after(sn_heap *heap, long successes);
