#include "character/pose/sole.h"
#include "collision/float4.h"

// Adds the terms of one group, whose spare lanes repeat its last point. Returns false if they do not fit.
static bool pack_group(sn_packed_sole *sole, const sn_outline_point *const *points, int count)
{
    int first = sole->count;
    for (int lane = 0; lane < SN_SOLE_LANES; lane++) {
        const sn_outline_point *point = points[sn_mini(lane, count - 1)];
        for (int i = 0; i < point->count; i++) {
            int at = first;
            while (at < sole->count && sole->terms[at].joint != point->influences[i].joint)
                at++;
            if (at == SN_MAX_SOLE_TERMS)
                return false;
            if (at == sole->count)
                sole->terms[sole->count++] = (sn_sole_term){.joint = point->influences[i].joint};
            sn_vec3 offset = point->influences[i].offset;
            const float homogeneous[4] = {offset.x, offset.y, offset.z, 1};
            for (int k = 0; k < 4; k++)
                sole->terms[at].weighted[k][lane] += point->influences[i].weight * homogeneous[k];
        }
    }
    sole->terms[sole->count - 1].ends_group = true;
    return true;
}

// Points of one joint are put together, since they share terms.
static bool pack_all(sn_packed_sole *sole, const sn_outline_point *const *points, int count)
{
    const sn_outline_point *sorted[SN_MAX_SOLE_POINTS];
    for (int i = 0; i < count; i++) {
        int at = i;
        for (; at > 0 && sorted[at - 1]->influences[0].joint > points[i]->influences[0].joint; at--)
            sorted[at] = sorted[at - 1];
        sorted[at] = points[i];
    }
    sole->count = 0;
    for (int i = 0; i < count; i += SN_SOLE_LANES)
        if (!pack_group(sole, sorted + i, count - i))
            return false;
    return true;
}

void sn_pack_sole(sn_packed_sole *sole, const sn_outline_point *const *points, int count)
{
    while (!pack_all(sole, points, count))
        count--;
}

float sn_sole_lowest(const sn_packed_sole *sole, const sn_pose *pose)
{
    const sn_lanes zero = {0};
    sn_lanes lowest = zero + INFINITY, y = zero;
    for (const sn_sole_term *term = sole->terms; term < sole->terms + sole->count; term++) {
        const float(*columns)[4] = (const float(*)[4])pose->model[term->joint].columns;
#pragma GCC unroll 4
        for (int k = 0; k < 4; k++)
            y += columns[k][1] * *(const sn_lanes *)term->weighted[k];
        if (term->ends_group) {
            lowest = sn_lanes_min(lowest, y);
            y = zero;
        }
    }
    return -sn_lanes_largest(-lowest)[0];
}

sn_sole_span sn_sole_span_in(const sn_packed_sole *sole, const sn_pose *pose, sn_vec3 forward)
{
    const sn_lanes zero = {0};
    sn_lanes back = zero + INFINITY, front = -back, along = zero;
    for (const sn_sole_term *term = sole->terms; term < sole->terms + sole->count; term++) {
        const float(*columns)[4] = (const float(*)[4])pose->model[term->joint].columns;
#pragma GCC unroll 4
        for (int k = 0; k < 4; k++)
            along += (columns[k][0] * forward.x + columns[k][2] * forward.z) *
                     *(const sn_lanes *)term->weighted[k];
        if (term->ends_group) {
            back = sn_lanes_min(back, along);
            front = sn_lanes_max(front, along);
            along = zero;
        }
    }
    return (sn_sole_span){-sn_lanes_largest(-back)[0], sn_lanes_largest(front)[0]};
}
