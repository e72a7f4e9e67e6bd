// What GJK and EPA share: points of the Minkowski difference b - a of two cores, which holds the origin when
// the cores overlap.
#pragma once

#include "collision/convex/convex.h"
#include "collision/convex/precise.h"

typedef struct sn_difference_point {
    sn_dvec3 at; // on_b - on_a
    sn_vec3 on_a, on_b;
} sn_difference_point;

typedef struct sn_simplex {
    int count;
    sn_difference_point points[4];
    double weights[4]; // of the point nearest the origin
} sn_simplex;

// `direction` must be near unit length.
static inline sn_difference_point sn_difference_support(const sn_convex_pair *pair, sn_dvec3 direction)
{
    sn_vec3 along = sn_dvec3_round(direction);
    sn_vec3 on_a = sn_convex_support(pair->a, sn_vec3_negate(along));
    sn_vec3 on_b = sn_convex_placed_support(pair->b, &pair->b_in_a, along);
    return (sn_difference_point){sn_dvec3_sub(sn_dvec3_from(on_b), sn_dvec3_from(on_a)), on_a, on_b};
}

// Drops the points that the simplex's nearest point to the origin does not need, and returns that point.
// Four are kept only if they enclose the origin.
sn_dvec3 sn_simplex_reduce(sn_simplex *simplex);
// The surfaces' points for the simplex's weights, given the cores' distance along `normal`.
sn_separation sn_simplex_separation(const sn_simplex *simplex, const sn_convex_pair *pair, sn_dvec3 normal,
                                    double core_distance);

// Grows a simplex that holds the origin until it finds the nearest face of the difference.
sn_separation sn_expand_simplex(const sn_convex_pair *pair, sn_simplex *simplex);
