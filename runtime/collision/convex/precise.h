// Double-precision vectors, for the few places where differences of nearly equal floats decide the answer.
#pragma once

#include <sinew/core/math.h>

typedef struct sn_dvec3 {
    double x, y, z;
} sn_dvec3;

static inline sn_dvec3 sn_dvec3_from(sn_vec3 v)
{
    return (sn_dvec3){(double)v.x, (double)v.y, (double)v.z};
}

static inline sn_vec3 sn_dvec3_round(sn_dvec3 v)
{
    return (sn_vec3){(float)v.x, (float)v.y, (float)v.z};
}

static inline sn_dvec3 sn_dvec3_add(sn_dvec3 a, sn_dvec3 b)
{
    return (sn_dvec3){a.x + b.x, a.y + b.y, a.z + b.z};
}

static inline sn_dvec3 sn_dvec3_sub(sn_dvec3 a, sn_dvec3 b)
{
    return (sn_dvec3){a.x - b.x, a.y - b.y, a.z - b.z};
}

static inline sn_dvec3 sn_dvec3_scale(sn_dvec3 v, double s)
{
    return (sn_dvec3){v.x * s, v.y * s, v.z * s};
}

static inline double sn_dvec3_dot(sn_dvec3 a, sn_dvec3 b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline sn_dvec3 sn_dvec3_cross(sn_dvec3 a, sn_dvec3 b)
{
    return (sn_dvec3){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

// The zero vector stays zero.
static inline sn_dvec3 sn_dvec3_normalize(sn_dvec3 v)
{
    double length = sqrt(sn_dvec3_dot(v, v));
    return length > 0 ? sn_dvec3_scale(v, 1 / length) : v;
}

// Twice the triangle's area, along its normal.
static inline sn_dvec3 sn_dvec3_area(sn_dvec3 a, sn_dvec3 b, sn_dvec3 c)
{
    return sn_dvec3_cross(sn_dvec3_sub(b, a), sn_dvec3_sub(c, a));
}
