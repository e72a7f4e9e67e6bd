// Transcendental functions that give the same bits on every processor. The C library's do not: it picks
// different code where there are fused multiply-add instructions.
//
// They follow the C library's conventions for zeros, infinities and NaN, and agree with it to a few units in
// the last place. The circular functions lose accuracy for angles beyond a billion radians.
#pragma once

double sn_sin(double x);
double sn_cos(double x);
double sn_tan(double x);
double sn_asin(double x);
double sn_acos(double x);
double sn_atan2(double y, double x);
double sn_exp(double x);
double sn_log(double x);
double sn_log2(double x);
double sn_log10(double x);
double sn_pow(double x, double y);

static inline float sn_sinf(float x)
{
    return (float)sn_sin(x);
}
static inline float sn_cosf(float x)
{
    return (float)sn_cos(x);
}
static inline float sn_tanf(float x)
{
    return (float)sn_tan(x);
}
static inline float sn_atan2f(float y, float x)
{
    return (float)sn_atan2(y, x);
}
static inline float sn_expf(float x)
{
    return (float)sn_exp(x);
}

// Clamps to [-1, 1], which a dot product of unit vectors may leave by rounding.
static inline float sn_acosf(float x)
{
    return (float)sn_acos(x < -1 ? -1 : (x > 1 ? 1 : x));
}
