#pragma once

#include <stdbool.h>
#include <stdint.h>

// Names a slot and one of its lives, so that a handle to something destroyed is never taken for its
// successor. All zeros is the null handle.
typedef struct sn_handle {
    uint32_t index;
    uint32_t generation;
} sn_handle;

#define SN_HANDLE_NULL ((sn_handle){0, 0})

static inline bool sn_handle_is_null(sn_handle handle)
{
    return handle.generation == 0;
}
static inline bool sn_handle_equal(sn_handle a, sn_handle b)
{
    return a.index == b.index && a.generation == b.generation;
}
