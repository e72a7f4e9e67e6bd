// Gilbert, Johnson and Keerthi's distance algorithm, with the simplex in double precision.
#include "collision/convex/simplex.h"

enum { MAX_ITERATIONS = 48 };

#define TOUCHING 1e-7 // metres: nearer cores have no reliable normal
#define ACCURACY 2e-7 // metres, and as a fraction of the distance

// Returns the cores' distance, or 0 if they overlap.
static double run_gjk(const sn_convex_pair *pair, sn_simplex *simplex, sn_dvec3 *normal)
{
    sn_vec3 center_b = sn_place_point(&pair->b_in_a, sn_convex_center(pair->b));
    *normal = sn_dvec3_normalize(sn_dvec3_from(sn_vec3_sub(center_b, sn_convex_center(pair->a))));
    simplex->count = 1;
    simplex->points[0] = sn_difference_support(pair, sn_dvec3_scale(*normal, -1));

    double previous = 1e100;
    for (int iteration = 0;; iteration++) {
        sn_dvec3 nearest = sn_simplex_reduce(simplex);
        double distance = sqrt(sn_dvec3_dot(nearest, nearest));
        if (simplex->count == 4 || distance < TOUCHING)
            return 0;
        *normal = sn_dvec3_scale(nearest, 1 / distance);
        if (!(distance < previous) || iteration == MAX_ITERATIONS)
            return distance;
        previous = distance;

        sn_difference_point next = sn_difference_support(pair, sn_dvec3_scale(*normal, -1));
        if (distance - sn_dvec3_dot(next.at, *normal) <= ACCURACY * (1 + distance))
            return distance;
        simplex->points[simplex->count++] = next;
    }
}

bool sn_convex_closest(const sn_convex_pair *pair, sn_separation *separation)
{
    sn_simplex simplex;
    sn_dvec3 normal;
    double distance = run_gjk(pair, &simplex, &normal);
    *separation =
        sn_simplex_separation(&simplex, pair, distance > 0 ? normal : (sn_dvec3){0, 0, 0}, distance);
    return distance > 0;
}

sn_separation sn_convex_separation(const sn_convex_pair *pair)
{
    sn_simplex simplex;
    sn_dvec3 normal;
    double distance = run_gjk(pair, &simplex, &normal);
    if (distance > 0)
        return sn_simplex_separation(&simplex, pair, normal, distance);
    return sn_expand_simplex(pair, &simplex);
}
