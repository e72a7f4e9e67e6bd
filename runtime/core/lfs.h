// A clone made without Git LFS has a few lines of text in place of each large file.
#pragma once

#include <string.h>

#include <sinew/core/error.h>

static inline bool sn_check_not_lfs_pointer(const void *bytes, size_t size, sn_error *error)
{
    static const char start[] = "version https://git-lfs";
    return size < sizeof start - 1 || memcmp(bytes, start, sizeof start - 1) != 0 ||
           sn_fail(error, "it is a Git LFS pointer, not the file itself; fetch it with `git lfs pull`");
}
