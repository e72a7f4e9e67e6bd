// Moves a shape in a straight line by conservative advancement: the plane between the nearest points cannot
// be crossed without touching, so it is always safe to go as far as that plane.
#include "collision/part_pairs.h"

#define STOP_SHORT 1e-4f // metres
#define TOLERANCE 0.9e-4f

enum { MAX_ITERATIONS = 32 };

typedef struct cast {
    sn_vec3 origin, direction;
    float distance;
    sn_shape_hit *hit;
    bool found;
    uint32_t parts[2];
} cast;

static bool cast_part(void *user, const sn_part_pair *pair)
{
    cast *self = user;
    sn_vec3 direction = sn_unplace_vector(&pair->frame, self->direction);
    sn_convex_pair moved = pair->convex;
    sn_separation nearest = {0};
    float travelled = 0;
    for (int i = 0; i < MAX_ITERATIONS; i++) {
        moved.b_in_a.origin = sn_vec3_add_scaled(pair->convex.b_in_a.origin, direction, -travelled);
        sn_separation now = sn_convex_separation(&moved);
        // So near, rounding may cross the surface; the last normal is then the better one.
        if (i > 0 && now.distance < 0)
            now.normal = nearest.normal;
        nearest = now;
        float approach = sn_vec3_dot(direction, nearest.normal);
        if (approach <= 1e-6f)
            return true;
        if (nearest.distance <= STOP_SHORT + TOLERANCE)
            break;
        travelled += (nearest.distance - STOP_SHORT) / approach;
        if (travelled > self->distance)
            return true;
    }
    if (self->found && travelled >= self->distance)
        return true;
    sn_vec3 outward = sn_vec3_negate(nearest.normal);
    sn_vec3 face = sn_convex_face_normal(moved.b, sn_unplace_vector(&moved.b_in_a, outward));
    sn_vec3 point = sn_place_point(&pair->frame, sn_vec3_add_scaled(nearest.point_b, direction, travelled));
    *self->hit =
        (sn_shape_hit){travelled, sn_vec3_add(self->origin, point), sn_place_vector(&pair->frame, outward),
                       sn_place_vector(&pair->frame, sn_place_vector(&moved.b_in_a, face))};
    self->distance = travelled;
    self->found = true;
    self->parts[0] = pair->part_a;
    self->parts[1] = pair->part_b;
    return true;
}

bool sn_shape_cast(const sn_shape *a, sn_transform transform_a, sn_vec3 direction, float distance,
                   const sn_shape *b, sn_transform transform_b, sn_shape_hit *hit)
{
    // A surface is not moved: the solid comes to it.
    bool is_swapped = !sn_shape_is_solid(a);
    if (is_swapped && !sn_shape_is_solid(b))
        return false;
    cast self = {is_swapped ? transform_b.position : transform_a.position,
                 is_swapped ? sn_vec3_negate(direction) : direction, distance, hit, false};
    sn_visit_part_pairs(&(sn_part_search){is_swapped ? b : a, is_swapped ? a : b,
                                          is_swapped ? transform_b : transform_a,
                                          is_swapped ? transform_a : transform_b, STOP_SHORT + TOLERANCE,
                                          sn_vec3_scale(self.direction, distance), cast_part, &self});
    if (!self.found)
        return false;
    hit->part = sn_part_number(b, self.parts[!is_swapped]);
    if (is_swapped) {
        hit->point = sn_vec3_add_scaled(hit->point, direction, hit->distance);
        hit->normal = hit->face_normal = sn_vec3_negate(hit->normal);
    }
    return true;
}
