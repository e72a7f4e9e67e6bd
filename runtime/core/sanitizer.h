// Lets AddressSanitizer see inside our own allocators. Without it these do nothing.
#pragma once

#if defined(__SANITIZE_ADDRESS__)
#define SN_ASAN 1
#elif defined(__has_feature)
#if __has_feature(address_sanitizer)
#define SN_ASAN 1
#endif
#endif

#ifdef SN_ASAN
#include <sanitizer/asan_interface.h>
#define SN_POISON(start, size) __asan_poison_memory_region(start, size)
#define SN_UNPOISON(start, size) __asan_unpoison_memory_region(start, size)
#define SN_MAY_TOUCH_POISON __attribute__((no_sanitize("address")))
#else
#define SN_POISON(start, size) ((void)(start), (void)(size))
#define SN_UNPOISON(start, size) ((void)(start), (void)(size))
#define SN_MAY_TOUCH_POISON
#endif
