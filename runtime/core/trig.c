// Each function reduces its argument to a short interval and sums a Taylor series there, using only
// operations that IEEE 754 rounds exactly.
#include <sinew/core/trig.h>

#include <math.h>
#include <stdbool.h>

#include "core/array.h"

#define PI 3.14159265358979323846
#define LN2 0.69314718055994530942
#define LN10 2.30258509299404568402
// ln 2 in two parts, the first short enough that its product with an exponent is exact.
#define LN2_HIGH 0x1.62e42feep-1
#define LN2_LOW 0x1.a39ef35793c76p-33

// A number as the unevaluated sum of two doubles, for twice the precision.
typedef struct pair {
    double high, low;
} pair;

static pair exact_sum(double a, double b)
{
    double sum = a + b, b_part = sum - a;
    return (pair){sum, (a - (sum - b_part)) + (b - b_part)};
}

// Dekker's product, from halves whose products are exact.
static pair exact_product(double a, double b)
{
    const double splitter = 0x1p27 + 1;
    double a_high = a * splitter - (a * splitter - a), a_low = a - a_high;
    double b_high = b * splitter - (b * splitter - b), b_low = b - b_high;
    double product = a * b;
    return (pair){product, ((a_high * b_high - product) + a_high * b_low + a_low * b_high) + a_low * b_low};
}

static double polynomial(double x, const double *coefficients, int count)
{
    double sum = coefficients[count - 1];
    for (int i = count - 2; i >= 0; i--)
        sum = sum * x + coefficients[i];
    return sum;
}

static double sin_near_zero(double x)
{
    static const double series[] = {
        -1 / 6.0,        1 / 120.0,        -1 / 5040.0,          1 / 362880.0,
        -1 / 39916800.0, 1 / 6227020800.0, -1 / 1307674368000.0, 1 / 355687428096000.0};
    return x == 0 ? x : x + x * (x * x * polynomial(x * x, series, SN_COUNT_OF(series)));
}

static double cos_near_zero(double x)
{
    static const double series[] = {
        -1 / 2.0,       1 / 24.0,        -1 / 720.0,         1 / 40320.0,
        -1 / 3628800.0, 1 / 479001600.0, -1 / 87178291200.0, 1 / 20922789888000.0};
    return 1 + x * x * polynomial(x * x, series, SN_COUNT_OF(series));
}

// Takes whole quarter turns off a finite angle, and returns their number modulo 4.
static int remove_quarter_turns(double *angle)
{
    const double half_pi_low = 0x1.1a62633145c07p-54;
    if (fabs(*angle) <= PI / 4)
        return 0;
    double x = fabs(*angle) > 0x1p45 ? fmod(*angle, 2 * PI) : *angle;
    double turns = floor(x * (2 / PI) + 0.5);
    pair whole = exact_product(turns, PI / 2);
    *angle = ((x - whole.high) - whole.low) - turns * half_pi_low;
    return (int)((long long)turns & 3);
}

static double sin_in_quadrant(double x, int quadrant)
{
    double value = (quadrant & 1) ? cos_near_zero(x) : sin_near_zero(x);
    return (quadrant & 2) ? -value : value;
}

double sn_sin(double x)
{
    if (!isfinite(x))
        return NAN;
    int quadrant = remove_quarter_turns(&x);
    return sin_in_quadrant(x, quadrant);
}

double sn_cos(double x)
{
    if (!isfinite(x))
        return NAN;
    int quadrant = remove_quarter_turns(&x);
    return sin_in_quadrant(x, quadrant + 1);
}

double sn_tan(double x)
{
    return sn_sin(x) / sn_cos(x);
}

// For t in [0, 1], as the angle of the nearest quarter plus a small remainder.
static double atan_of_fraction(double t)
{
    static const double of_quarters[] = {0, 0.24497866312686415417, 0.46364760900080611621,
                                         0.64350110879328438680, PI / 4};
    static const double series[] = {-1 / 3.0,  1 / 5.0,  -1 / 7.0,  1 / 9.0,
                                    -1 / 11.0, 1 / 13.0, -1 / 15.0, 1 / 17.0};
    int quarters = (int)floor(t * 4 + 0.5);
    double anchor = quarters * 0.25, x = (t - anchor) / (1 + t * anchor);
    return of_quarters[quarters] + (x + x * (x * x * polynomial(x * x, series, SN_COUNT_OF(series))));
}

double sn_atan2(double y, double x)
{
    if (isnan(x) || isnan(y))
        return NAN;
    double run = fabs(x), rise = fabs(y), angle;
    if (rise == run)
        angle = rise == 0 ? 0 : PI / 4;
    else
        angle = rise < run ? atan_of_fraction(rise / run) : PI / 2 - atan_of_fraction(run / rise);
    return copysign(signbit(x) ? PI - angle : angle, y);
}

double sn_asin(double x)
{
    return sn_atan2(x, sqrt((1 - x) * (1 + x)));
}

double sn_acos(double x)
{
    return sn_atan2(sqrt((1 - x) * (1 + x)), x);
}

// The result is rounded once from extra precision, so that powers such as 10^3 and 8^(1/3) come out whole.
static double exp_of_pair(pair x)
{
    static const double series[] = {1 / 6.0,        1 / 24.0,        1 / 120.0,        1 / 720.0,
                                    1 / 5040.0,     1 / 40320.0,     1 / 362880.0,     1 / 3628800.0,
                                    1 / 39916800.0, 1 / 479001600.0, 1 / 6227020800.0, 1 / 87178291200.0};
    if (isnan(x.high))
        return NAN;
    if (fabs(x.high) > 800)
        return x.high > 0 ? INFINITY : 0;
    double twos = floor(x.high / LN2 + 0.5);
    pair r = exact_sum(x.high - twos * LN2_HIGH, x.low - twos * LN2_LOW);
    pair square = exact_product(r.high, r.high);
    pair linear = exact_sum(1, r.high), quadratic = exact_sum(linear.high, square.high / 2);
    double rest = square.high * r.high * polynomial(r.high, series, SN_COUNT_OF(series));
    double small = linear.low + quadratic.low + square.low / 2 + r.low * quadratic.high;
    return ldexp(quadratic.high + (rest + small), (int)twos);
}

double sn_exp(double x)
{
    return exp_of_pair((pair){x, 0});
}

// For finite x > 0. With x = m 2^e and s = (m - 1) / (m + 1), ln m = 2 (s + s^3/3 + s^5/5 + ...).
static pair log_as_pair(double x)
{
    static const double series[] = {2 / 3.0,  2 / 5.0,  2 / 7.0,  2 / 9.0,  2 / 11.0, 2 / 13.0,
                                    2 / 15.0, 2 / 17.0, 2 / 19.0, 2 / 21.0, 2 / 23.0, 2 / 25.0};
    int exponent;
    double m = frexp(x, &exponent);
    if (m < 0.70710678118654752) {
        m *= 2;
        exponent--;
    }
    pair below = exact_sum(m, 1);
    double s = (m - 1) / below.high;
    pair check = exact_product(s, below.high);
    double s_low = (((m - 1) - check.high) - check.low - s * below.low) / below.high;
    double rest = s * (s * s * polynomial(s * s, series, SN_COUNT_OF(series)));
    pair sum = exact_sum(exponent * LN2_HIGH, 2 * s);
    return exact_sum(sum.high, rest + (sum.low + 2 * s_low * (1 + s * s) + exponent * LN2_LOW));
}

static double log_in_base(double x, pair log_of_base)
{
    if (!(x > 0) || isinf(x))
        return x == 0 ? -INFINITY : (x > 0 ? x : NAN);
    pair log = log_as_pair(x);
    double quotient = log.high / log_of_base.high;
    pair check = exact_product(quotient, log_of_base.high);
    return quotient +
           ((log.high - check.high) - check.low + log.low - quotient * log_of_base.low) / log_of_base.high;
}

double sn_log(double x)
{
    return log_in_base(x, (pair){1, 0});
}

double sn_log2(double x)
{
    return log_in_base(x, (pair){LN2, 2.3190468138462996e-17});
}

double sn_log10(double x)
{
    return log_in_base(x, (pair){LN10, -2.1707562233822494e-16});
}

static double power_of_magnitude(double x, double y)
{
    if (x == 1)
        return 1;
    if (x == 0 || isinf(x) || fabs(y) > 0x1p70)
        return (x > 1) == (y > 0) ? INFINITY : 0;
    if (y == 0.5)
        return sqrt(x);
    pair log = log_as_pair(x), exponent = exact_product(log.high, y);
    exponent.low += log.low * y;
    return exp_of_pair(exponent);
}

double sn_pow(double x, double y)
{
    if (y == 0 || x == 1)
        return 1;
    if (isnan(x) || isnan(y))
        return NAN;
    bool is_whole = floor(y) == y;
    if (x < 0 && isfinite(x) && !is_whole)
        return NAN;
    double magnitude = power_of_magnitude(fabs(x), y);
    return signbit(x) && is_whole && isfinite(y) && fmod(y, 2) != 0 ? -magnitude : magnitude;
}
