// A blend space: which of its points count at a place, and how much. Weights are continuous, and sum to 1.
#pragma once

#include <sinew/animation/machine.h>

#include <stdint.h>

enum { SN_MAX_BLEND_SHARES = 4 };

typedef struct sn_space_point {
    float x, y;
    int clip; // among the graph's clip names
    bool mirror;
} sn_space_point;

typedef struct sn_blend_space {
    sn_space_point *points; // by y, then by x
    int point_count;
    int columns; // of a full grid, of which one dimension is a single row; else 0
    uint8_t (*triangles)[3];
    int triangle_count; // 0 for a grid, and for points on one line
} sn_blend_space;

typedef struct sn_blend_share {
    int point;
    float weight;
} sn_blend_share;

// Sorts the points and connects them. `triangles` must have room for twice as many as there are points.
bool sn_blend_space_build(sn_blend_space *space, sn_error *error);

// Writes the shares above zero, in the order of the points, and returns how many. A place outside the points
// counts as the nearest one inside.
int sn_blend_space_weigh(const sn_blend_space *space, double x, double y,
                         sn_blend_share shares[SN_MAX_BLEND_SHARES]);
