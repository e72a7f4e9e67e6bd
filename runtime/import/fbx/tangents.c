// Autodesk does not document automatic tangents. The rules here are those that the authors of ufbx measured.
#include "import/fbx/tangents.h"

#include <math.h>
#include <string.h>

#define USUAL_WEIGHT (1.0f / 3)

// What a key's attributes hold. An automatic key has biases, in percent, in the place of slopes.
enum { RIGHT_SLOPE, NEXT_LEFT_SLOPE, WEIGHTS };
enum { TENSION, CONTINUITY, BIAS };

static double slope_between(const sn_fbx_key *from, const sn_fbx_key *to)
{
    return to->time > from->time ? ((double)to->value - (double)from->value) / (to->time - from->time) : 0;
}

// A bias beyond 500% also adds a slope of its own.
static double excess_slope(double bias, double direction)
{
    double excess = fmax(fabs(bias) / 100 - 5, 0);
    return copysign(40 * excess * excess, direction);
}

// `before` or `after` is the key itself at an end of the curve.
static float automatic_slope(const sn_fbx_key *before, const sn_fbx_key *key, const sn_fbx_key *after,
                             float bias)
{
    bool is_level =
        (before != key && before->value == key->value) || (after != key && after->value == key->value);
    bool is_end = before == key || after == key, is_plain = key->flags & SN_FBX_TIME_INDEPENDENT;
    if ((key->flags & SN_FBX_CLAMP && is_level) || (key->flags & SN_FBX_CLAMP_PROGRESSIVE && is_end))
        return 0;
    double slope = slope_between(before, after), left = slope_between(before, key),
           right = slope_between(key, after);
    if (is_end)
        return (float)(slope + (is_plain ? 0 : excess_slope(bias, bias)));
    if (!is_plain) {
        double share = (key->time - before->time) / (after->time - before->time);
        slope = (slope + left + (right - left) * share) / 2;
        double pull = (bias > 0 ? right : left) - slope;
        slope +=
            pull * fabs((double)bias) / 100 + excess_slope(bias, fabs(pull) > 1e-5 ? pull : (double)bias);
    }
    if (key->flags & SN_FBX_CLAMP_PROGRESSIVE) { // no handle passes the value of a neighbour
        double sign = copysign(1, slope);
        double most = fmin(sign * left / (double)key->left.weight, sign * right / (double)key->right.weight);
        slope = sign * fmin(fabs(slope), fmax(most, 0));
    }
    return (float)slope;
}

static void solve_automatic(const sn_fbx_key *before, sn_fbx_key *key, const sn_fbx_key *after)
{
    float left_bias = -key->left.slope, right_bias = key->right.slope;
    key->left.slope = automatic_slope(before, key, after, left_bias);
    key->right.slope = automatic_slope(before, key, after, right_bias);
}

// Kochanek and Bartels, SIGGRAPH 1984.
static void solve_tcb(const sn_fbx_key *before, sn_fbx_key *key, const sn_fbx_key *after)
{
    float scale = (before == key || after == key ? 1 : 0.5f) * (1 - key->attributes[TENSION]);
    float left = scale * (1 + key->attributes[BIAS]) * (float)slope_between(before, key);
    float right = scale * (1 - key->attributes[BIAS]) * (float)slope_between(key, after);
    key->left.slope = left + right - key->attributes[CONTINUITY] * (left - right);
    key->right.slope = left + right + key->attributes[CONTINUITY] * (left - right);
}

// A weight is 16 bits of ten-thousandths.
static float weight_of(const sn_fbx_key *key, uint32_t flag, int shift)
{
    uint32_t packed;
    memcpy(&packed, &key->attributes[WEIGHTS], sizeof packed);
    return key->flags & flag ? fminf((float)(packed >> shift & 0xffff) / 10000, 1) : USUAL_WEIGHT;
}

// A key holds the left tangent of the next.
void sn_fbx_solve_tangents(sn_fbx_key *keys, int count)
{
    sn_fbx_tangent left = {0, USUAL_WEIGHT};
    for (int i = 0; i < count; i++) {
        sn_fbx_key *key = &keys[i];
        const sn_fbx_key *before = i > 0 && key[-1].time < key->time ? key - 1 : key;
        const sn_fbx_key *after = i + 1 < count && key[1].time > key->time ? key + 1 : key;
        key->left = left;
        if (!sn_fbx_key_is_cubic(key)) {
            left = (sn_fbx_tangent){key->flags & SN_FBX_CONSTANT ? 0 : (float)slope_between(key, after),
                                    USUAL_WEIGHT};
            continue;
        }
        key->right = (sn_fbx_tangent){key->attributes[RIGHT_SLOPE], weight_of(key, SN_FBX_WEIGHTED_RIGHT, 0)};
        left = (sn_fbx_tangent){key->flags & SN_FBX_TCB ? 0 : key->attributes[NEXT_LEFT_SLOPE],
                                weight_of(key, SN_FBX_WEIGHTED_NEXT_LEFT, 16)};
        if (key->flags & SN_FBX_TCB)
            solve_tcb(before, key, after);
        else if (!(key->flags & SN_FBX_USER))
            solve_automatic(before, key, after);
    }
}

static double bezier(double start, double first, double second, double end, double t)
{
    double s = 1 - t;
    return s * s * (s * start + 3 * t * first) + t * t * (3 * s * second + t * end);
}

// Time is a Bézier curve too. It never runs backwards, as no weight is above 1, so bisection inverts it.
double sn_fbx_cubic_at(const sn_fbx_key *key, double time)
{
    const sn_fbx_key *next = key + 1;
    double span = next->time - key->time, share = (time - key->time) / span, t = share;
    double out = key->right.weight, in = next->left.weight;
    if (key->right.weight != USUAL_WEIGHT || next->left.weight != USUAL_WEIGHT) {
        t = 0;
        for (double step = 0.5; step > 1e-9; step /= 2)
            t += bezier(0, out, 1 - in, 1, t + step) <= share ? step : 0;
    }
    return bezier(key->value, (double)key->value + out * span * (double)key->right.slope,
                  (double)next->value - in * span * (double)next->left.slope, next->value, t);
}
