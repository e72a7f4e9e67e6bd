// Fetches a body ahead of the loop that will move it.
#pragma once

#include "physics/records.h"

static inline void sn_prefetch_body(const sn_body *body)
{
    for (size_t line = 0; line <= offsetof(sn_body, target); line += 64)
        __builtin_prefetch((const char *)body + line);
}
