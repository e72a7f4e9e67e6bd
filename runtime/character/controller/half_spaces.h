// The shortest move that gets a point out from behind several planes at once.
#pragma once

#include <sinew/core/math.h>

// Holds the moves for which dot(normal, move) >= depth. The normal is a unit vector.
typedef struct sn_half_space {
    sn_vec3 normal;
    float depth;
} sn_half_space;

// Exact, where pushing out of each in turn would jitter in a sharp corner. False if they share no point.
bool sn_nearest_in_half_spaces(const sn_half_space *spaces, int count, sn_vec3 *move);
