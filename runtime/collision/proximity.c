// Overlap, distance and contact planes of two shapes at rest.
#include "collision/contact/contact.h"
#include "collision/convex/simplex.h"

#define TOUCHING 1e-7 // metres

enum { MAX_OVERLAP_ITERATIONS = 48 };

typedef struct nearest_search {
    sn_vec3 origin;
    sn_closest_points *closest;
    bool found;
} nearest_search;

static bool measure_part(void *user, const sn_part_pair *pair)
{
    nearest_search *self = user;
    sn_separation nearest;
    float distance = sn_convex_closest(&pair->convex, &nearest) ? sn_maxf(nearest.distance, 0) : 0;
    if (self->found ? distance < self->closest->distance : distance <= self->closest->distance) {
        *self->closest = (sn_closest_points){
            distance, sn_vec3_add(self->origin, sn_place_point(&pair->frame, nearest.point_a)),
            sn_vec3_add(self->origin, sn_place_point(&pair->frame, nearest.point_b))};
        self->found = true;
    }
    return distance > 0;
}

bool sn_shape_distance(const sn_shape *a, sn_transform transform_a, const sn_shape *b,
                       sn_transform transform_b, float max_distance, sn_closest_points *closest)
{
    sn_closest_points best = {max_distance};
    if (!sn_shape_is_solid(a)) {
        if (!sn_shape_is_solid(b) || !sn_shape_distance(b, transform_b, a, transform_a, max_distance, &best))
            return false;
        *closest = (sn_closest_points){best.distance, best.point_b, best.point_a};
        return true;
    }
    nearest_search self = {transform_a.position, &best, false};
    sn_visit_part_pairs(
        &(sn_part_search){a, b, transform_a, transform_b, max_distance, SN_VEC3_ZERO, measure_part, &self});
    if (self.found)
        *closest = best;
    return self.found;
}

// GJK, which stops at the first plane between the shapes, or the first point that is in both.
static bool convexes_overlap(const sn_convex_pair *pair, sn_dvec3 normal)
{
    double radii = (double)(pair->a->radius + pair->b->radius), previous = 1e100;
    sn_simplex simplex;
    simplex.count = 0;
    for (int iteration = 0; iteration < MAX_OVERLAP_ITERATIONS; iteration++) {
        sn_difference_point *next = &simplex.points[simplex.count++];
        *next = sn_difference_support(pair, sn_dvec3_scale(normal, -1));
        if (sn_dvec3_dot(next->at, normal) > radii + TOUCHING)
            return false;
        sn_dvec3 nearest = sn_simplex_reduce(&simplex);
        double distance = sqrt(sn_dvec3_dot(nearest, nearest));
        if (distance <= radii + TOUCHING)
            return true;
        if (!(distance < previous))
            break;
        previous = distance;
        normal = sn_dvec3_scale(nearest, 1 / distance);
    }
    return false;
}

static bool is_part_clear(void *user, const sn_part_pair *pair)
{
    (void)user;
    const sn_convex_pair *convex = &pair->convex;
    sn_vec3 center = sn_convex_center(convex->a), normal;
    if (pair->surface) {
        normal = sn_triangle_normal(convex->b->corners);
        if (sn_vec3_dot(normal, sn_vec3_sub(convex->b->corners[0], center)) < 0)
            normal = sn_vec3_negate(normal);
    } else {
        sn_vec3 other = sn_place_point(&convex->b_in_a, sn_convex_center(convex->b));
        normal = sn_vec3_normalize_or(sn_vec3_sub(other, center), SN_VEC3_Y);
    }
    return !convexes_overlap(convex, sn_dvec3_from(normal));
}

bool sn_shape_overlap(const sn_shape *a, sn_transform transform_a, const sn_shape *b,
                      sn_transform transform_b)
{
    if (!sn_shape_is_solid(a))
        return sn_shape_is_solid(b) && sn_shape_overlap(b, transform_b, a, transform_a);
    if (a->nodes || b->nodes)
        return !sn_visit_part_pairs(
            &(sn_part_search){a, b, transform_a, transform_b, 0, SN_VEC3_ZERO, is_part_clear});
    float reach = 1.0001f * (a->radius + b->radius);
    if (sn_vec3_distance_squared(transform_a.position, transform_b.position) > reach * reach)
        return false;
    sn_part_pair pair;
    pair.convex = (sn_convex_pair){&a->convex, &b->convex, sn_placement_between(transform_a, transform_b)};
    pair.surface = NULL;
    return !is_part_clear(NULL, &pair);
}

typedef struct part_choice {
    float distance;
    uint32_t part;
} part_choice;

static bool keep_nearer_part(void *user, const sn_part_pair *pair)
{
    part_choice *self = user;
    sn_separation nearest;
    float distance = sn_convex_closest(&pair->convex, &nearest) ? nearest.distance : -pair->convex.b->radius;
    if (distance < self->distance)
        *self = (part_choice){distance, pair->part_b};
    return true;
}

uint32_t sn_shape_part_near(const sn_shape *shape, sn_transform transform, sn_vec3 point, float max_distance)
{
    static const sn_shape dot = {.convex.type = SN_CONVEX_SPHERE, .type = SN_SHAPE_SPHERE, .part_count = 1};
    part_choice self = {max_distance, SN_NO_PART};
    if (shape->nodes)
        sn_visit_part_pairs(&(sn_part_search){&dot,
                                              shape,
                                              {point, SN_QUAT_IDENTITY},
                                              transform,
                                              max_distance,
                                              SN_VEC3_ZERO,
                                              keep_nearer_part,
                                              &self});
    return sn_part_number(shape, self.part);
}

typedef struct plane_search {
    sn_vec3 origin;
    float margin;
    sn_contact_plane *planes;
    int count, capacity;
} plane_search;

static void keep_plane(plane_search *self, sn_contact_plane plane)
{
    sn_contact_plane *farthest = self->planes;
    for (sn_contact_plane *at = self->planes; at < self->planes + self->count; at++) {
        if (sn_vec3_dot(at->normal, plane.normal) > 0.99999f) {
            bool is_level = fabsf(plane.separation - at->separation) < 1e-5f;
            bool faces_better =
                sn_vec3_dot(plane.face_normal, plane.normal) > sn_vec3_dot(at->face_normal, at->normal);
            if (is_level ? faces_better : plane.separation < at->separation)
                *at = plane;
            return;
        }
        farthest = at->separation > farthest->separation ? at : farthest;
    }
    if (self->count < self->capacity)
        self->planes[self->count++] = plane;
    else if (plane.separation < farthest->separation)
        *farthest = plane;
}

static bool add_plane(void *user, const sn_part_pair *pair)
{
    plane_search *self = user;
    sn_manifold manifold;
    sn_collide_parts(pair, self->margin, &manifold);
    if (manifold.point_count == 0)
        return true;
    sn_manifold_point deepest = manifold.points[0];
    for (int i = 1; i < manifold.point_count; i++)
        deepest = manifold.points[i].separation < deepest.separation ? manifold.points[i] : deepest;
    const sn_placement *b_in_a = &pair->convex.b_in_a;
    sn_vec3 outward = sn_vec3_negate(manifold.normal);
    sn_vec3 face = pair->surface
                       ? sn_triangle_normal(pair->convex.b->corners)
                       : sn_place_vector(b_in_a, sn_convex_face_normal(pair->convex.b,
                                                                       sn_unplace_vector(b_in_a, outward)));
    sn_vec3 point = sn_place_point(
        &pair->frame, sn_vec3_add_scaled(deepest.offset, manifold.normal, deepest.separation / 2));
    keep_plane(self,
               (sn_contact_plane){sn_place_vector(&pair->frame, outward), deepest.separation,
                                  sn_vec3_add(self->origin, point), sn_place_vector(&pair->frame, face)});
    return true;
}

int sn_shape_contact_planes(const sn_shape *a, sn_transform transform_a, const sn_shape *b,
                            sn_transform transform_b, float margin, sn_contact_plane *planes, int capacity)
{
    if (capacity < 1 || (!sn_shape_is_solid(a) && !sn_shape_is_solid(b)))
        return 0;
    if (!sn_shape_is_solid(a)) {
        int count = sn_shape_contact_planes(b, transform_b, a, transform_a, margin, planes, capacity);
        for (sn_contact_plane *at = planes; at < planes + count; at++) {
            at->point = sn_vec3_add_scaled(at->point, at->normal, at->separation);
            at->normal = at->face_normal = sn_vec3_negate(at->normal);
        }
        return count;
    }
    plane_search self = {transform_a.position, margin, planes, 0, capacity};
    sn_visit_part_pairs(
        &(sn_part_search){a, b, transform_a, transform_b, margin, SN_VEC3_ZERO, add_plane, &self});
    return self.count;
}
