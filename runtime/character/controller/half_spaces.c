// Seidel's incremental method: when the answer so far breaks a constraint, the new answer lies on that
// constraint's plane, which leaves the same problem in one dimension fewer.
#include "character/controller/half_spaces.h"

static const float SLOP = 1e-5f;     // metres
static const float PARALLEL = 1e-3f; // the sine of the angle below which two planes count as parallel
static const float PARALLEL_SLOP = 1e-3f;

static float shortfall(sn_half_space space, sn_vec3 move)
{
    return space.depth - sn_vec3_dot(space.normal, move);
}

static bool solve_on_line(const sn_half_space *spaces, int count, sn_vec3 direction, sn_vec3 *move)
{
    float low = -INFINITY, high = INFINITY;
    for (int i = 0; i < count; i++) {
        float rate = sn_vec3_dot(spaces[i].normal, direction);
        float needed = shortfall(spaces[i], *move) - SLOP;
        if (rate > PARALLEL)
            low = sn_maxf(low, needed / rate);
        else if (rate < -PARALLEL)
            high = sn_minf(high, needed / rate);
        else if (needed > PARALLEL_SLOP)
            return false;
    }
    *move = sn_vec3_add_scaled(*move, direction, sn_clampf(0, low, high));
    return low <= high;
}

static bool solve_on_plane(const sn_half_space *spaces, int count, sn_half_space plane, sn_vec3 *move)
{
    sn_vec3 foot = sn_vec3_scale(plane.normal, plane.depth);
    *move = foot;
    for (int i = 0; i < count; i++) {
        if (shortfall(spaces[i], *move) <= SLOP)
            continue;
        sn_vec3 across = sn_vec3_reject(spaces[i].normal, plane.normal);
        float sine = sn_vec3_length(across);
        if (sine < PARALLEL) {
            if (shortfall(spaces[i], *move) > PARALLEL_SLOP)
                return false;
            continue;
        }
        *move = sn_vec3_add_scaled(foot, across, shortfall(spaces[i], foot) / (sine * sine));
        if (!solve_on_line(spaces, i, sn_vec3_scale(sn_vec3_cross(plane.normal, across), 1 / sine), move))
            return false;
    }
    return true;
}

bool sn_nearest_in_half_spaces(const sn_half_space *spaces, int count, sn_vec3 *move)
{
    *move = SN_VEC3_ZERO;
    for (int i = 0; i < count; i++)
        if (shortfall(spaces[i], *move) > SLOP && !solve_on_plane(spaces, i, spaces[i], move))
            return false;
    return true;
}
