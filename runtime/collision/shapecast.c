// Moves a shape in a straight line by conservative advancement: a plane between two shapes cannot be crossed
// without touching, so it is always safe to go as far as that plane. Each step of GJK gives such a plane, and
// the simplex is carried along (van den Bergen, "Ray Casting against General Convex Objects", 2004).
#include "collision/shapecast.h"

#include "collision/convex/simplex.h"
#include "collision/part_pairs.h"

#define STOP_SHORT 1e-4f // metres
#define TOLERANCE 0.9e-4f
#define MARGIN (2 * (STOP_SHORT + TOLERANCE)) // so that rounding cannot cull what would be hit
#define LEAST_APPROACH 1e-6f                  // cosine
#define TOUCHING 1e-7                         // metres: nearer cores have no reliable normal
#define ACCURACY 2e-7                         // metres, and as a fraction of the distance

enum { MAX_ITERATIONS = 96 };

// One convex part on its way to another, in the frame of the first.
typedef struct advance {
    const sn_convex_pair *pair;
    sn_vec3 direction;
    float travelled, limit;
    sn_separation nearest; // once it has arrived
} advance;

// Goes up to a plane that lies `gap` ahead, if it is not there yet. False if it never gets there.
static bool advance_to(advance *self, sn_vec3 normal, float gap)
{
    if (gap <= STOP_SHORT + TOLERANCE)
        return true;
    float approach = sn_vec3_dot(self->direction, normal);
    if (approach <= LEAST_APPROACH)
        return false;
    self->travelled += (gap - STOP_SHORT) / approach;
    self->nearest.normal = normal;
    return self->travelled <= self->limit;
}

static sn_dvec3 shift_of(const advance *self)
{
    return sn_dvec3_scale(sn_dvec3_from(self->direction), (double)self->travelled);
}

static void carry_simplex(const advance *self, sn_simplex *simplex)
{
    sn_dvec3 shift = shift_of(self);
    for (sn_difference_point *point = simplex->points; point < simplex->points + simplex->count; point++)
        point->at = sn_dvec3_sub(sn_dvec3_sub(sn_dvec3_from(point->on_b), sn_dvec3_from(point->on_a)), shift);
}

static bool holds_point(const sn_simplex *simplex, const sn_difference_point *point)
{
    for (const sn_difference_point *held = simplex->points; held < simplex->points + simplex->count; held++)
        if (sn_vec3_equal(held->on_a, point->on_a) && sn_vec3_equal(held->on_b, point->on_b))
            return true;
    return false;
}

// The simplex starts with any points of the difference.
static bool close_in(advance *self, sn_simplex *simplex)
{
    const sn_convex_pair *pair = self->pair;
    double radii = (double)(pair->a->radius + pair->b->radius), previous = 1e100;
    carry_simplex(self, simplex);
    for (int iteration = 0;; iteration++) {
        sn_dvec3 nearest = sn_simplex_reduce(simplex);
        double distance = sqrt(sn_dvec3_dot(nearest, nearest));
        if (simplex->count == 4 || distance < TOUCHING) {
            // After a move, it is rounding that has crossed the surface; the last plane is then the better
            // one.
            self->nearest = self->travelled > 0
                                ? sn_simplex_separation(simplex, pair, sn_dvec3_from(self->nearest.normal), 0)
                                : sn_convex_separation(pair);
            return true;
        }
        sn_dvec3 normal = sn_dvec3_scale(nearest, 1 / distance);
        sn_difference_point next = sn_difference_support(pair, sn_dvec3_scale(normal, -1));
        next.at = sn_dvec3_sub(next.at, shift_of(self));
        double height = sn_dvec3_dot(next.at, normal);
        bool is_new = !holds_point(simplex, &next);
        bool is_settled = !is_new || distance - height <= ACCURACY * (1 + distance) || !(distance < previous);
        float before = self->travelled;
        if (!advance_to(self, sn_dvec3_round(normal), (float)((is_settled ? distance : height) - radii)))
            return false;
        bool has_moved = self->travelled > before;
        if ((is_settled && !has_moved) || iteration == MAX_ITERATIONS) {
            self->nearest = sn_simplex_separation(simplex, pair, normal, distance);
            return true;
        }
        if (is_new)
            simplex->points[simplex->count++] = next;
        if (has_moved)
            carry_simplex(self, simplex);
        previous = has_moved ? 1e100 : distance;
    }
}

static bool meet_convex(advance *self)
{
    const sn_convex_pair *pair = self->pair;
    sn_simplex simplex;
    simplex.count = 1;
    simplex.points[0] = sn_difference_support(pair, sn_dvec3_from(sn_vec3_negate(self->direction)));
    return close_in(self, &simplex);
}

// Most triangles are dealt with by their own plane: the shape does not get to it, or lands on the face.
static bool meet_triangle(advance *self)
{
    const sn_convex *convex = self->pair->a;
    const sn_vec3 *corners = self->pair->b->corners;
    sn_vec3 normal = sn_triangle_normal(corners);
    float side = sn_vec3_dot(normal, sn_vec3_sub(corners[0], sn_convex_center(convex))) < 0 ? -1 : 1;
    normal = sn_vec3_scale(normal, side);
    sn_vec3 leader = sn_convex_support(convex, normal);
    float gap = sn_vec3_dot(normal, sn_vec3_sub(corners[0], leader)) - convex->radius;
    if (!advance_to(self, normal, gap))
        return false;

    sn_vec3 at = sn_vec3_add_scaled(leader, self->direction, self->travelled);
    sn_point_lanes starts = sn_points_of(&corners[0], &corners[1], &corners[2], &corners[0]);
    sn_point_lanes spans =
        sn_points_sub(sn_points_of(&corners[1], &corners[2], &corners[0], &corners[1]), starts);
    sn_point_lanes outwards = sn_points_cross(spans, sn_points_splat(sn_vec3_scale(normal, side)));
    if (gap >= 0 && !sn_lane_bits(sn_points_dot(outwards, sn_points_sub(sn_points_splat(at), starts)) > 0)) {
        gap = self->travelled > 0 ? STOP_SHORT : gap;
        self->nearest =
            (sn_separation){gap, normal, .point_b = sn_vec3_add_scaled(leader, normal, convex->radius + gap)};
        return true;
    }
    sn_simplex simplex;
    simplex.count = 3;
    for (int k = 0; k < 3; k++)
        simplex.points[k] = (sn_difference_point){.on_a = leader, .on_b = corners[k]};
    return close_in(self, &simplex);
}

typedef struct cast {
    sn_vec3 origin, direction;
    float distance;
    sn_shape_hit *hit;
    bool found, starts_inside;
    uint32_t parts[2];
} cast;

// Of parts that are met at once, the first counts, in whatever order they are visited.
static bool is_behind_hit(const cast *self, const sn_part_pair *pair, float travelled)
{
    return self->found && travelled == self->distance &&
           (pair->part_a != self->parts[0] ? pair->part_a > self->parts[0] : pair->part_b > self->parts[1]);
}

static bool cast_part(void *user, const sn_part_pair *pair)
{
    cast *self = user;
    advance way = {&pair->convex, sn_unplace_vector(&pair->frame, self->direction), 0, self->distance};
    if (!(pair->surface ? meet_triangle(&way) : meet_convex(&way)))
        return true;
    self->starts_inside |= way.travelled == 0 && way.nearest.distance < 0;
    if (sn_vec3_dot(way.direction, way.nearest.normal) <= LEAST_APPROACH ||
        is_behind_hit(self, pair, way.travelled))
        return true;
    const sn_placement *b_in_a = &pair->convex.b_in_a;
    sn_vec3 outward = sn_vec3_negate(way.nearest.normal);
    sn_vec3 face = sn_convex_face_normal(pair->convex.b, sn_unplace_vector(b_in_a, outward));
    sn_vec3 point =
        sn_place_point(&pair->frame, sn_vec3_add_scaled(way.nearest.point_b, way.direction, way.travelled));
    *self->hit = (sn_shape_hit){way.travelled, sn_vec3_add(self->origin, point),
                                sn_place_vector(&pair->frame, outward),
                                sn_place_vector(&pair->frame, sn_place_vector(b_in_a, face))};
    self->distance = way.travelled;
    self->found = true;
    self->parts[0] = pair->part_a;
    self->parts[1] = pair->part_b;
    return true;
}

static void cast_convex(cast *self, const sn_shape *a, sn_transform transform_a, const sn_shape *b,
                        sn_transform transform_b)
{
    sn_vec3 offset = sn_vec3_sub(transform_b.position, transform_a.position);
    float along = sn_clampf(sn_vec3_dot(offset, self->direction), 0, self->distance);
    float reach = a->radius + b->radius + MARGIN + 1e-6f * along;
    if (sn_vec3_length_squared(sn_vec3_add_scaled(offset, self->direction, -along)) > reach * reach)
        return;
    cast_part(self, &(sn_part_pair){{&a->convex, &b->convex, sn_placement_between(transform_a, transform_b)},
                                    sn_placement_from((sn_transform){SN_VEC3_ZERO, transform_a.rotation})});
}

bool sn_shape_sweep(const sn_shape *a, sn_transform transform_a, sn_vec3 direction, float distance,
                    const sn_shape *b, sn_transform transform_b, sn_shape_hit *hit, bool *starts_inside)
{
    // A surface is not moved: the solid comes to it.
    bool is_swapped = !sn_shape_is_solid(a);
    if (is_swapped && !sn_shape_is_solid(b))
        return false;
    cast self = {is_swapped ? transform_b.position : transform_a.position,
                 is_swapped ? sn_vec3_negate(direction) : direction, distance, hit, false};
    if (!a->nodes && !b->nodes)
        cast_convex(&self, a, transform_a, b, transform_b);
    else
        sn_visit_part_pairs(&(sn_part_search){
            is_swapped ? b : a, is_swapped ? a : b, is_swapped ? transform_b : transform_a,
            is_swapped ? transform_a : transform_b, MARGIN, sn_vec3_scale(self.direction, distance),
            cast_part, &self, .travel = &self.distance});
    *starts_inside |= self.starts_inside;
    if (!self.found)
        return false;
    hit->part = sn_part_number(b, self.parts[!is_swapped]);
    if (is_swapped) {
        hit->point = sn_vec3_add_scaled(hit->point, direction, hit->distance);
        hit->normal = hit->face_normal = sn_vec3_negate(hit->normal);
    }
    return true;
}

bool sn_shape_cast(const sn_shape *a, sn_transform transform_a, sn_vec3 direction, float distance,
                   const sn_shape *b, sn_transform transform_b, sn_shape_hit *hit)
{
    return sn_shape_sweep(a, transform_a, direction, distance, b, transform_b, hit, &(bool){false});
}
