// Loading and storing the rows of a pose block, for the wide kernels.
#pragma once

#include <sinew/animation/pose.h>

#include "core/wide.h"

enum { ROW = SN_POSE_LANES };

SN_WIDE_INLINE sn_wide_vec3 load_vec3(const float *rows)
{
    return (sn_wide_vec3){sn_wide_load(rows), sn_wide_load(rows + ROW), sn_wide_load(rows + (size_t)2 * ROW)};
}

SN_WIDE_INLINE sn_wide_quat load_quat(const float *rows)
{
    sn_wide_vec3 v = load_vec3(rows);
    return (sn_wide_quat){v.x, v.y, v.z, sn_wide_load(rows + (size_t)3 * ROW)};
}

SN_WIDE_INLINE void store_vec3(float *rows, sn_wide_vec3 v)
{
    sn_wide_store(rows, v.x);
    sn_wide_store(rows + ROW, v.y);
    sn_wide_store(rows + (size_t)2 * ROW, v.z);
}

SN_WIDE_INLINE void store_quat(float *rows, sn_wide_quat q)
{
    store_vec3(rows, (sn_wide_vec3){q.x, q.y, q.z});
    sn_wide_store(rows + (size_t)3 * ROW, q.w);
}

// A lane's place in a group of rows, which the loads and stores above step through as one array.
#define ROWS(rows, lane) ((float *)(rows) + (lane))
