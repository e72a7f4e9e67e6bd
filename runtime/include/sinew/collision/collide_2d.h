// The minimum translation between two convex figures in a plane.
#pragma once

#include <sinew/collision/shape.h>

// A convex polygon of either winding, a segment (two points) or a circle (one point and a radius).
typedef struct sn_figure_2d {
    const sn_vec2 *points;
    int count;
    float radius; // grows the figure on every side
} sn_figure_2d;

typedef struct sn_penetration_2d {
    sn_vec2 normal; // moving `a` by normal * depth is the shortest way apart
    float depth;
} sn_penetration_2d;

// Refuses a figure that is concave, crosses itself or holds a number out of range.
bool sn_figure_2d_check(const sn_figure_2d *figure, sn_error *error);

// False if the figures, which must have passed the check, are apart or only touch.
bool sn_collide_2d(const sn_figure_2d *a, const sn_figure_2d *b, sn_penetration_2d *penetration);
