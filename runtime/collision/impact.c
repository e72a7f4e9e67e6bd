// Time of impact for shapes that move and turn. The gap along a fixed direction is cheap to measure at any
// time, and never more than the true distance, so the search goes from one nearest-points direction to the
// next.
#include "collision/part_pairs.h"

#define MAX_GRAZE 0.02f    // metres
#define LEAST_UPRIGHT 0.5f // the cosine of a turn

// A wide, thin part that turns needs many directions, since its far ends soon close the gap along each.
enum { MAX_DIRECTIONS = 64, MAX_ROOT_STEPS = 12, TURN_SAMPLES = 4 };

typedef struct moving_part {
    const sn_sweep *sweep;
    bool is_still;
    sn_transform start; // if it is
    const sn_convex *convex;
    const sn_transform *place; // in the shape's frame; NULL for none
} moving_part;

typedef struct search {
    const sn_shape *shape_b;
    moving_part a, b;
    float min_extent, graze;
    int samples; // times at which a direction is checked
    // Where a is in b's frame, at the start and at those times. It serves all the triangles of a surface.
    sn_placement path[TURN_SAMPLES + 1];
    sn_impact *impact;
    bool found;
} search;

sn_transform sn_sweep_transform(const sn_sweep *sweep, float fraction)
{
    sn_quat rotation = sn_quat_nlerp(sweep->rotation_start, sweep->rotation_end, fraction);
    sn_vec3 center = sn_vec3_lerp(sweep->center_start, sweep->center_end, fraction);
    return (sn_transform){sn_vec3_sub(center, sn_quat_rotate(rotation, sweep->local_center)), rotation};
}

static sn_transform part_at(const moving_part *part, float fraction)
{
    sn_transform shape = part->is_still ? part->start : sn_sweep_transform(part->sweep, fraction);
    return part->place ? sn_transform_mul(shape, *part->place) : shape;
}

// In the frame of b, which is the first shape of the pair.
static sn_convex_pair pair_at(const search *self, float fraction)
{
    return (sn_convex_pair){self->b.convex, self->a.convex,
                            sn_placement_between(part_at(&self->b, fraction), part_at(&self->a, fraction))};
}

static void trace_path(search *self)
{
    for (int i = 0; i <= self->samples; i++)
        self->path[i] = pair_at(self, self->impact->fraction * (float)i / (float)self->samples).b_in_a;
}

static bool stays_clear_along(const search *self, sn_vec3 direction)
{
    float floor = sn_vec3_dot(sn_convex_support(self->b.convex, direction), direction) +
                  self->b.convex->radius + self->a.convex->radius - self->graze;
    for (int i = self->samples; i >= 0; i--)
        if (sn_vec3_dot(sn_convex_placed_support(self->a.convex, &self->path[i], sn_vec3_negate(direction)),
                        direction) < floor)
            return false;
    return true;
}

static float gap_at(const search *self, sn_vec3 direction, float fraction)
{
    sn_convex_pair pair = pair_at(self, fraction);
    return sn_convex_gap_along(&pair, direction);
}

// When the gap along a direction first comes down to `target`; over 1 if it never does.
static float time_of_gap(const search *self, sn_vec3 direction, float start, float start_gap, float target)
{
    float low = start, low_gap = start_gap, high = start, high_gap = start_gap;
    for (int i = 1; high_gap >= target; i++) {
        if (i > self->samples)
            return 2;
        low = high;
        low_gap = high_gap;
        high = sn_lerpf(start, self->impact->fraction, (float)i / (float)self->samples);
        high_gap = gap_at(self, direction, high);
    }
    for (int i = 0; i < MAX_ROOT_STEPS && low_gap > target + 0.05f * self->graze; i++) {
        float aim = target + 0.025f * self->graze;
        float middle = sn_lerpf(low, high, i % 2 ? 0.5f : (low_gap - aim) / (low_gap - high_gap));
        float gap = gap_at(self, direction, middle);
        *(gap >= target ? &low : &high) = middle;
        *(gap >= target ? &low_gap : &high_gap) = gap;
    }
    return low;
}

// Advances *fraction and *nearest until the parts are `target` apart. False if they never get so near.
static bool advance(const search *self, float target, float *fraction, sn_separation *nearest)
{
    for (int i = 0; i < MAX_DIRECTIONS && nearest->distance > target + 0.1f * self->graze; i++) {
        *fraction = time_of_gap(self, nearest->normal, *fraction, nearest->distance, target);
        if (*fraction > 1)
            return false;
        sn_convex_pair pair = pair_at(self, *fraction);
        *nearest = sn_convex_separation(&pair);
    }
    return true;
}

static void record(search *self, float fraction, sn_vec3 point, sn_vec3 normal)
{
    sn_transform b = part_at(&self->b, fraction);
    *self->impact = (sn_impact){fraction, sn_transform_point(b, point), sn_quat_rotate(b.rotation, normal)};
    self->found = true;
    trace_path(self);
}

// Of a's centre over a plane through b's nearest point, at the start of the search and at its end.
static void measure_center(const search *self, sn_separation nearest, float heights[2])
{
    sn_convex_pair ends[] = {pair_at(self, 0), pair_at(self, self->impact->fraction)};
    sn_vec3 over[2];
    for (int i = 0; i < 2; i++) {
        over[i] =
            sn_vec3_sub(sn_place_point(&ends[i].b_in_a, sn_convex_center(self->a.convex)), nearest.point_a);
        heights[i] = sn_vec3_dot(over[i], nearest.normal);
    }
    // A board that tips over a corner or an edge of b takes the plane with it, and its centre may drop past.
    sn_vec3 turned = sn_place_vector(&ends[1].b_in_a, sn_unplace_vector(&ends[0].b_in_a, nearest.normal));
    if (self->a.convex->radius == 0 && sn_vec3_dot(turned, nearest.normal) > LEAST_UPRIGHT &&
        sn_convex_feature(self->b.convex, nearest.normal).kind != SN_FEATURE_FACE)
        heights[1] = sn_maxf(heights[1], sn_vec3_dot(over[1], turned));
}

// For a part that is already deep: its centre must not cross the plane that it is pressed against.
static void stop_center(search *self, sn_separation nearest)
{
    float heights[2];
    measure_center(self, nearest, heights);
    float lowest = sn_minf(heights[0], 0.25f * self->min_extent);
    if (heights[0] > 0 && heights[1] < 0.5f * lowest)
        record(self, self->impact->fraction * (heights[0] - lowest) / (heights[0] - heights[1]),
               nearest.point_a, nearest.normal);
}

// The face of b that a's centre is farthest above: the usual reason that nothing happens. False if a starts
// behind a triangle, which lets it through.
static bool likely_face(const sn_convex_pair *pair, sn_vec3 *normal)
{
    sn_vec3 center = sn_place_point(&pair->b_in_a, sn_convex_center(pair->b));
    if (pair->a->type == SN_CONVEX_TRIANGLE) {
        *normal = sn_triangle_normal(pair->a->corners);
        return sn_vec3_dot(sn_vec3_sub(center, pair->a->corners[0]), *normal) >= 0;
    }
    *normal = sn_vec3_normalize_or(center, SN_VEC3_Y);
    if (pair->a->type == SN_CONVEX_BOX || pair->a->type == SN_CONVEX_HULL) {
        sn_small_polytope storage;
        const sn_polytope *polytope = sn_convex_polytope(pair->a, &storage);
        float height;
        *normal = polytope->planes[sn_polytope_separating_face(polytope, &center, 1, &height)].normal;
    }
    return true;
}

static void search_pair(search *self)
{
    sn_convex_pair start = {self->b.convex, self->a.convex, self->path[0]};
    sn_vec3 face;
    if (!likely_face(&start, &face) || stays_clear_along(self, face))
        return;

    sn_separation touch = sn_convex_separation(&start);
    if (touch.distance < -0.5f * self->min_extent) {
        stop_center(self, touch);
        return;
    }
    bool starts_apart = touch.distance > 0.1f * self->graze;
    float deepest = sn_minf(touch.distance, 0) - self->graze, touch_time = 0;
    if (!advance(self, 0, &touch_time, &touch))
        return;
    sn_separation sunk = touch;
    float sunk_time = touch_time;
    if (!advance(self, deepest, &sunk_time, &sunk))
        return;
    if (starts_apart)
        record(self, touch_time, touch.point_a, touch.normal);
    else
        record(self, sunk_time, sunk.point_a, sunk.normal);
}

static bool search_part_of_b(void *user, uint32_t index)
{
    search *self = user;
    sn_vec3 corners[3];
    sn_convex triangle = {.type = SN_CONVEX_TRIANGLE, .corners = corners};
    self->b.convex = &self->shape_b->convex;
    if (!sn_shape_is_solid(self->shape_b)) {
        sn_surface_corners(self->shape_b, index, corners);
        self->b.convex = &triangle;
    } else if (self->shape_b->nodes) {
        self->b.convex = &self->shape_b->children[index].shape->convex;
        self->b.place = &self->shape_b->children[index].transform;
        trace_path(self);
    }
    search_pair(self);
    self->b.convex = NULL;
    return true;
}

static float cast_part_of_b(void *user, uint32_t index, float length)
{
    search_part_of_b(user, index);
    return length;
}

// 1 - cos(half the angle turned): times the radius, about how far a turning point strays from its chord.
static float bulge(const sn_sweep *sweep)
{
    return 1 - sn_minf(fabsf(sn_quat_dot(sweep->rotation_start, sweep->rotation_end)), 1);
}

static bool is_still(const sn_sweep *sweep)
{
    return sn_vec3_equal(sweep->center_start, sweep->center_end) &&
           sn_quat_equal(sweep->rotation_start, sweep->rotation_end);
}

static void search_part_of_a(search *self, const sn_shape *a, float stray)
{
    self->b.place = NULL;
    trace_path(self);
    sn_aabb boxes[] = {sn_convex_bounds(&a->convex, &self->path[0]),
                       sn_convex_bounds(&a->convex, &self->path[self->samples])};
    sn_vec3 travel = sn_vec3_sub(sn_aabb_center(boxes[1]), sn_aabb_center(boxes[0]));
    if (sn_vec3_length(travel) < 4 * a->max_extent) {
        sn_shape_query_parts(self->shape_b, sn_aabb_grow(sn_aabb_union(boxes[0], boxes[1]), stray),
                             search_part_of_b, self);
        return;
    }
    sn_ray path = {sn_aabb_center(boxes[0]), sn_vec3_normalize(travel), sn_vec3_length(travel)};
    sn_vec3 size = sn_vec3_max(sn_aabb_size(boxes[0]), sn_aabb_size(boxes[1]));
    sn_shape_cast_parts(self->shape_b, &path, sn_vec3_add_scaled(sn_vec3_splat(stray), size, 0.5f),
                        cast_part_of_b, self);
}

bool sn_shape_time_of_impact(const sn_shape *a, const sn_sweep *sweep_a, const sn_shape *b,
                             const sn_sweep *sweep_b, float max_fraction, sn_impact *impact)
{
    if (!sn_shape_is_solid(a))
        return false;
    sn_impact earliest = {.fraction = max_fraction};
    float stray =
        (a->type == SN_SHAPE_SPHERE ? 0 : bulge(sweep_a) * a->max_extent) + bulge(sweep_b) * b->max_extent;
    search self = {.shape_b = b,
                   .a = {sweep_a},
                   .b = {sweep_b, is_still(sweep_b), sn_sweep_transform(sweep_b, 0)},
                   .impact = &earliest};
    for (int i = 0; i < a->part_count; i++) {
        const sn_shape *part = sn_solid_part(a, (uint32_t)i).shape;
        self.a.convex = &part->convex;
        self.a.place = a->nodes ? &a->children[i].transform : NULL;
        self.min_extent = part->min_extent;
        self.graze = sn_minf(part->min_extent / 4, MAX_GRAZE);
        self.samples = stray > self.graze ? TURN_SAMPLES : 1;
        search_part_of_a(&self, part, stray);
    }
    if (self.found)
        *impact = earliest;
    return self.found;
}
