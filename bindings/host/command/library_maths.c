// These take the place of the C library's in the command, for Assimp's sake. It turns angles into rotations
// and reads exponents with them, and each C library rounds them in its own way: a model would give another
// hash on Windows.
#include <sinew/core/trig.h>

float sinf(float x);
float cosf(float x);
void sincosf(float x, float *sine, float *cosine);
float asinf(float x);
float acosf(float x);
float atan2f(float y, float x);
float powf(float x, float y);

float sinf(float x)
{
    return sn_sinf(x);
}

float cosf(float x)
{
    return sn_cosf(x);
}

void sincosf(float x, float *sine, float *cosine)
{
    *sine = sn_sinf(x);
    *cosine = sn_cosf(x);
}

float asinf(float x)
{
    return (float)sn_asin(x);
}

float acosf(float x)
{
    return (float)sn_acos(x);
}

float atan2f(float y, float x)
{
    return (float)sn_atan2(y, x);
}

float powf(float x, float y)
{
    return (float)sn_pow(x, y);
}

#ifdef __MINGW32__ // whose library has this in one object with sincosf, so it is both or neither
void sincos(double x, double *sine, double *cosine);
void sincos(double x, double *sine, double *cosine)
{
    *sine = sn_sin(x);
    *cosine = sn_cos(x);
}
#endif
