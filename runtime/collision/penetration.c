// The shortest way apart. For two convex shapes EPA gives it. With more parts, a way out of one can lead into
// another, so each of several likely directions is followed until everything is clear, and the best is
// refined.
#include "collision/contact/contact.h"

enum { MAX_DIRECTIONS = 44, MAX_PUSHES = 24, MAX_REFINEMENTS = 8, MAX_POINTS = 32 };
enum { MOST_SEARCHED_OVERLAPS = 512 }; // pairs of parts; the search visits each some hundreds of times

#define CLEAR 2e-5f // metres

typedef struct overlap_survey {
    int overlaps; // pairs of parts
    sn_separation deepest;
    int direction_count, point_count;
    sn_vec3 directions[MAX_DIRECTIONS];
    sn_vec3 together; // each part's own way out, as far as the others have not gone that way
    sn_manifold_point points[MAX_POINTS];
} overlap_survey;

static void add_direction(overlap_survey *self, sn_vec3 direction)
{
    for (int i = 0; i < self->direction_count; i++)
        if (sn_vec3_dot(self->directions[i], direction) > 0.9999f)
            return;
    if (self->direction_count < MAX_DIRECTIONS)
        self->directions[self->direction_count++] = direction;
}

static bool survey_part(void *user, const sn_part_pair *pair)
{
    overlap_survey *self = user;
    sn_separation found = sn_convex_separation(&pair->convex);
    if (found.distance >= 0)
        return true;
    found.normal = sn_vec3_negate(sn_place_vector(&pair->frame, found.normal));
    if (self->overlaps++ == 0 || found.distance < self->deepest.distance)
        self->deepest = found;
    sn_vec3 face = pair->surface ? sn_place_vector(&pair->frame, sn_triangle_normal(pair->convex.b->corners))
                                 : found.normal;
    add_direction(self, face);
    add_direction(self, found.normal);
    // The way off a triangle's edge may only lead on to the next.
    float left = -found.distance - sn_vec3_dot(self->together, found.normal);
    if (left > 0 && fabsf(sn_vec3_dot(face, found.normal)) > SN_FACING)
        self->together = sn_vec3_add_scaled(self->together, found.normal, left);

    sn_manifold manifold;
    sn_collide_general(&pair->convex, 0, &manifold);
    for (int i = 0; i < manifold.point_count && self->point_count < MAX_POINTS; i++)
        self->points[self->point_count++] = (sn_manifold_point){
            sn_place_point(&pair->frame, manifold.points[i].offset), manifold.points[i].separation};
    return true;
}

typedef struct escape {
    sn_vec3 direction;
    float distance;
    sn_vec3 normal; // of what was left last
} escape;

// How far the first part must go along the direction to leave the second: a cast back from beyond it.
static bool leave_part(void *user, const sn_part_pair *pair)
{
    escape *self = user;
    if (sn_convex_separation(&pair->convex).distance > -CLEAR)
        return true;
    sn_vec3 direction = sn_unplace_vector(&pair->frame, self->direction), normal = sn_vec3_negate(direction);
    float distance = -sn_convex_gap_along(&pair->convex, normal);
    sn_convex_pair moved = pair->convex;
    for (int i = 0; i < MAX_PUSHES; i++) {
        moved.b_in_a.origin = sn_vec3_add_scaled(pair->convex.b_in_a.origin, direction, -distance - CLEAR);
        sn_separation nearest = sn_convex_separation(&moved);
        float approach = -sn_vec3_dot(nearest.normal, direction);
        if (nearest.distance <= 0 || approach < 1e-3f)
            break;
        normal = nearest.normal;
        if (nearest.distance < 2 * CLEAR)
            break;
        distance -= (nearest.distance - CLEAR) / approach;
    }
    if (distance > self->distance) {
        self->distance = distance;
        self->normal = sn_vec3_negate(sn_place_vector(&pair->frame, normal));
    }
    return true;
}

// Gives up, with a distance over `limit`, once it cannot beat that.
static escape follow(sn_part_search search, sn_vec3 direction, float limit)
{
    escape total = {direction, 0, direction};
    sn_vec3 start = search.transform_a.position;
    for (int i = 0; total.distance < limit; i++) {
        escape push = {direction, 0, direction};
        search.transform_a.position = sn_vec3_add_scaled(start, direction, total.distance);
        search.visit = leave_part;
        search.user = &push;
        sn_visit_part_pairs(&search);
        if (push.distance <= 0)
            break;
        total.distance += push.distance + (i > 4 * MAX_PUSHES ? total.distance : 0);
        total.normal = push.normal;
    }
    return total;
}

static float reach_of_bounds(const sn_shape *shape, sn_transform transform, sn_vec3 direction)
{
    sn_vec3 local = sn_quat_unrotate(transform.rotation, direction);
    sn_vec3 corner =
        sn_vec3_max(sn_vec3_mul(shape->bounds.min, local), sn_vec3_mul(shape->bounds.max, local));
    return sn_vec3_dot(transform.position, direction) + sn_vec3_dot(corner, SN_VEC3_ONE);
}

// A way out that is quick to find and may be long.
static escape leave_bounds(const sn_part_search *search, sn_vec3 direction)
{
    float distance = reach_of_bounds(search->b, search->transform_b, direction) +
                     reach_of_bounds(search->a, search->transform_a, sn_vec3_negate(direction));
    return (escape){direction, distance, direction};
}

static escape search_ways_out(sn_part_search search, overlap_survey *survey)
{
    bool is_vast = survey->overlaps > MOST_SEARCHED_OVERLAPS;
    survey->direction_count = sn_mini(survey->direction_count, MAX_DIRECTIONS - 13);
    // In a corner, the way out of each wall runs along another.
    add_direction(survey, sn_vec3_normalize_or(survey->together, survey->deepest.normal));
    for (int i = 0; i < 6; i++) {
        sn_vec3 axis = sn_axis_vector(i / 2, i % 2 ? -1 : 1);
        add_direction(survey, sn_quat_rotate(search.transform_a.rotation, axis));
        add_direction(survey, sn_quat_rotate(search.transform_b.rotation, axis));
    }
    escape best = {.distance = SN_FAR};
    for (int i = 0; i < survey->direction_count; i++) {
        sn_vec3 direction = survey->directions[i];
        escape way = is_vast ? leave_bounds(&search, direction) : follow(search, direction, best.distance);
        best = way.distance < best.distance ? way : best;
    }
    for (float turn = 1; !is_vast && turn > 1.0f / (1 << MAX_REFINEMENTS);) {
        escape way =
            follow(search, sn_vec3_normalize(sn_vec3_lerp(best.direction, best.normal, turn)), best.distance);
        if (way.distance < best.distance - CLEAR)
            best = way;
        else
            turn /= 2;
    }
    return best;
}

bool sn_shape_penetration(const sn_shape *a, sn_transform transform_a, const sn_shape *b,
                          sn_transform transform_b, sn_penetration *penetration)
{
    if (!sn_shape_is_solid(a)) {
        if (!sn_shape_is_solid(b) || !sn_shape_penetration(b, transform_b, a, transform_a, penetration))
            return false;
        penetration->normal = sn_vec3_negate(penetration->normal);
        return true;
    }
    overlap_survey survey = {0};
    sn_part_search search = {a, b, transform_a, transform_b, 0, SN_VEC3_ZERO, survey_part, &survey};
    sn_visit_part_pairs(&search);
    if (survey.overlaps == 0)
        return false;
    escape best = {survey.deepest.normal, -survey.deepest.distance};
    if ((a->nodes || b->nodes) && best.distance > 2 * CLEAR)
        best = search_ways_out(search, &survey);

    sn_manifold manifold = {.normal = best.direction};
    sn_reduce_points(survey.points, survey.point_count, &manifold);
    *penetration = (sn_penetration){best.direction, best.distance, manifold.point_count};
    for (int i = 0; i < manifold.point_count; i++)
        penetration->points[i] = sn_vec3_add(transform_a.position, manifold.points[i].offset);
    return true;
}
