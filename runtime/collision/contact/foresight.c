// Conservative advancement: the gap along any direction is cheap to measure at any time and never more than
// the distance, so the search goes from one nearest-points direction to the next.
#include "collision/contact/foresight.h"

#define FEW_FEATURES 12    // tolerances of travel, within which a manifold has all the points that may be met
#define SAMPLE_ANGLE 0.15f // radians turned between looks at a gap, which misses 0.3% of a corner's reach

#define ROUNDING 1e-5f // metres
#define PARALLEL 0.98f // the cosine from which two edges give no steady direction

enum { MAX_DIRECTIONS = 20, MAX_SAMPLES = 24, MAX_ROOT_STEPS = 12 };

typedef struct turning {
    sn_vec3 spin, pivot;
    bool turns;
} turning;

// In the frame that the first part starts in.
typedef struct path {
    const sn_part_pair *start;
    sn_vec3 sag;
    turning a, b;
    float sample_rate, touching;
} path;

static turning turning_in(const sn_placement *frame, sn_vec3 spin, sn_vec3 pivot)
{
    if (sn_vec3_equal(spin, SN_VEC3_ZERO))
        return (turning){0};
    return (turning){sn_unplace_vector(frame, spin), sn_unplace_point(frame, pivot), true};
}

static path path_of(const sn_course *course, const sn_part_pair *pair)
{
    float angle =
        sqrtf(sn_maxf(sn_vec3_length_squared(course->spins[0]), sn_vec3_length_squared(course->spins[1])));
    return (path){pair,
                  sn_unplace_vector(&pair->frame, course->sag),
                  turning_in(&pair->frame, course->spins[0], course->pivots[0]),
                  turning_in(&pair->frame, course->spins[1], course->pivots[1]),
                  sn_minf(angle / SAMPLE_ANGLE, MAX_SAMPLES),
                  sn_touching_gap(course)};
}

static inline sn_quat rotation_at(const turning *part, float time)
{
    if (!part->turns || time == 0)
        return SN_QUAT_IDENTITY;
    sn_vec3 angle = sn_vec3_scale(part->spin, time);
    float squared = sn_vec3_length_squared(angle);
    if (squared > 0.25f)
        return sn_quat_from_rotation_vector(angle);
    // The series of the half angle's sine and cosine, good to the last bit this far.
    sn_vec3 vector = sn_vec3_scale(angle, 0.5f - squared * (1.0f / 48 - squared * (1.0f / 3840)));
    return (sn_quat){vector.x, vector.y, vector.z,
                     1 - squared * (0.125f - squared * (1.0f / 384 - squared * (1.0f / 46080)))};
}

static sn_transform turn_at(const turning *part, float time)
{
    sn_quat rotation = rotation_at(part, time);
    return (sn_transform){sn_vec3_sub(part->pivot, sn_quat_rotate(rotation, part->pivot)), rotation};
}

// The gap along a direction, as it changes with time. The direction stays square to the face or edges that
// it was found for. Along a fixed one their far ends would close the gap long before the parts met.
typedef struct probe {
    const path *path;
    enum { FIXED, ON_FACE, ON_EDGE, ON_EDGES } kind;
    const turning *carrier;      // of the face or the first edge
    sn_vec3 direction, edges[2]; // as they would be at the start
    float fixed_reach;           // of the parts that do not turn against the direction
    bool measures_a, measures_b; // the others
} probe;

static sn_feature feature_of_b(const sn_convex_pair *parts, sn_vec3 towards_b)
{
    sn_feature feature =
        sn_convex_feature(parts->b, sn_unplace_vector(&parts->b_in_a, sn_vec3_negate(towards_b)));
    feature.along = sn_place_vector(&parts->b_in_a, feature.along);
    return feature;
}

static void follow_features(probe *along, float time)
{
    const path *self = along->path;
    const sn_convex_pair *parts = &self->start->convex;
    sn_quat turn_b = rotation_at(&self->b, time);
    sn_vec3 for_b = sn_quat_unrotate(turn_b, along->direction);
    sn_feature b = feature_of_b(parts, for_b);
    if (b.kind == SN_FEATURE_FACE) {
        *along = (probe){self, self->b.turns ? ON_FACE : FIXED, &self->b, for_b};
        return;
    }
    sn_quat turn_a = rotation_at(&self->a, time);
    sn_vec3 for_a = sn_quat_unrotate(turn_a, along->direction);
    sn_feature a = sn_convex_feature(parts->a, for_a);
    if (a.kind == SN_FEATURE_FACE) {
        *along = (probe){self, self->a.turns ? ON_FACE : FIXED, &self->a, for_a};
        return;
    }
    if (a.kind == SN_FEATURE_LINE && b.kind == SN_FEATURE_LINE) {
        sn_vec3 across = sn_vec3_cross(sn_quat_rotate(turn_a, a.along), sn_quat_rotate(turn_b, b.along));
        float sine = sn_vec3_dot(across, along->direction);
        if (sine * sine > 1 - PARALLEL * PARALLEL) {
            *along = (probe){self,
                             ON_EDGES,
                             &self->a,
                             along->direction,
                             {sn_vec3_scale(a.along, copysignf(1, sine)), b.along}};
            return;
        }
    }
    if (a.kind == SN_FEATURE_LINE && self->a.turns)
        *along = (probe){self, ON_EDGE, &self->a, along->direction, {a.along}};
    else if (b.kind == SN_FEATURE_LINE && self->b.turns)
        *along = (probe){self, ON_EDGE, &self->b, along->direction, {b.along}};
}

// `direction` is the one at this time.
static probe probe_along(const path *self, sn_vec3 direction, float time)
{
    const sn_convex_pair *parts = &self->start->convex;
    probe along = {self, FIXED, NULL, direction};
    if (self->a.turns || self->b.turns)
        follow_features(&along, time);
    along.measures_a =
        along.kind == FIXED ? self->a.turns : along.kind != ON_FACE || along.carrier != &self->a;
    along.measures_b =
        along.kind == FIXED ? self->b.turns : along.kind != ON_FACE || along.carrier != &self->b;
    along.fixed_reach =
        (along.measures_a ? 0 : sn_convex_own_reach(parts->a, along.direction)) +
        (along.measures_b ? 0 : sn_convex_reach(parts->b, &parts->b_in_a, sn_vec3_negate(along.direction)));
    return along;
}

static inline sn_vec3 direction_at(const probe *along, sn_quat turn_a, sn_quat turn_b)
{
    if (along->kind == FIXED)
        return along->direction;
    sn_quat turn = along->carrier == &along->path->a ? turn_a : turn_b;
    if (along->kind == ON_FACE)
        return sn_quat_rotate(turn, along->direction);
    sn_vec3 edge = sn_quat_rotate(turn, along->edges[0]);
    return sn_vec3_normalize_or(along->kind == ON_EDGE
                                    ? sn_vec3_reject(along->direction, edge)
                                    : sn_vec3_cross(edge, sn_quat_rotate(turn_b, along->edges[1])),
                                along->direction);
}

static float gap_at(const probe *along, float time)
{
    const path *self = along->path;
    const sn_convex_pair *parts = &self->start->convex;
    sn_quat turn_a = rotation_at(&self->a, time), turn_b = rotation_at(&self->b, time);
    // The direction now, and in the axes that each part started with.
    sn_vec3 direction = direction_at(along, turn_a, turn_b), for_a = along->direction, for_b = for_a;
    float reach = along->fixed_reach;
    if (along->measures_a) {
        for_a = self->a.turns ? sn_quat_unrotate(turn_a, direction) : direction;
        reach += sn_convex_own_reach(parts->a, for_a);
    }
    if (along->measures_b) {
        for_b = self->b.turns ? sn_quat_unrotate(turn_b, direction) : direction;
        reach += sn_convex_reach(parts->b, &parts->b_in_a, sn_vec3_negate(for_b));
    }
    return sn_vec3_dot(self->b.pivot, sn_vec3_sub(direction, for_b)) -
           sn_vec3_dot(self->a.pivot, sn_vec3_sub(direction, for_a)) -
           sn_vec3_dot(sn_travel_by(self->start->motion, self->sag, time), direction) - reach;
}

// When the gap along a direction has first all but closed, from `start` on; over 1 if it stays open.
static float time_of_closing(const probe *along, float start, float start_gap)
{
    const path *self = along->path;
    float low = start, low_gap = start_gap, high = start, high_gap = start_gap;
    int samples = 1 + (int)(self->sample_rate * (1 - start));
    for (int i = 1; high_gap > 0; i++) {
        if (i > samples)
            return 2;
        low = high;
        low_gap = high_gap;
        high = sn_lerpf(start, 1, (float)i / (float)samples);
        high_gap = gap_at(along, high);
    }
    for (int i = 0; i < MAX_ROOT_STEPS && low_gap > 0.5f * self->touching; i++) {
        float share = i % 3 == 2 ? 0.5f : (low_gap - 0.25f * self->touching) / (low_gap - high_gap);
        float middle = sn_lerpf(low, high, share), gap = gap_at(along, middle);
        if (gap > -0.25f * self->touching) {
            low = middle;
            low_gap = gap;
        } else {
            high = middle;
            high_gap = gap;
        }
    }
    return low;
}

// Returns how the first part has turned.
static sn_quat move_to(const path *self, float time, sn_meeting *meeting)
{
    const sn_part_pair *start = self->start;
    sn_transform turned = turn_at(&self->a, time), moved = turned;
    sn_vec3 travel = sn_travel_by(start->motion, self->sag, time);
    moved.position = sn_vec3_add(moved.position, travel);
    sn_placement shift = sn_placement_between(moved, turn_at(&self->b, time)),
                 turn = sn_placement_from(turned);
    sn_part_pair *pair = &meeting->pair;
    *pair = *start;
    meeting->time = time;
    pair->frame = sn_place_placement(&start->frame, &turn);
    pair->motion = sn_unplace_vector(&turn, sn_vec3_sub(start->motion, travel));
    if (!start->surface) {
        pair->convex.b_in_a = sn_place_placement(&shift, &start->convex.b_in_a);
        return turned.rotation;
    }
    for (int k = 0; k < 3; k++)
        meeting->corners[k] = sn_place_point(&shift, start->convex.b->corners[k]);
    meeting->triangle = (sn_convex){.type = SN_CONVEX_TRIANGLE, .corners = meeting->corners};
    pair->convex.b = &meeting->triangle;
    pair->surface_place = sn_place_placement(&shift, &start->surface_place);
    return turned.rotation;
}

// How far the gap at a point has closed by some time, with turning taken to first order as in the solver. In
// world axes; the first shape has travelled by `travel`, and the point is given as if it had not.
static float closing_by(const sn_shape_pair *shapes, float time, sn_vec3 normal, sn_vec3 point,
                        sn_vec3 travel)
{
    const sn_course *course = shapes->course;
    sn_vec3 turn = sn_vec3_sub(
        sn_vec3_cross(course->spins[0], sn_vec3_sub(point, course->pivots[0])),
        sn_vec3_cross(course->spins[1], sn_vec3_sub(sn_vec3_add(point, travel), course->pivots[1])));
    return sn_vec3_dot(normal,
                       sn_vec3_add_scaled(sn_travel_by(shapes->motion, course->sag, time), turn, time));
}

// When the solver would find the first of a manifold's points closed; over 1 if never.
static float time_by_solver(const sn_shape_pair *shapes, const sn_placement *frame,
                            const sn_manifold *manifold)
{
    float first = 2;
    sn_vec3 normal = sn_place_vector(frame, manifold->normal);
    for (const sn_manifold_point *at = manifold->points; at < manifold->points + manifold->point_count;
         at++) {
        float closing = closing_by(shapes, 1, normal, sn_place_point(frame, at->offset), SN_VEC3_ZERO);
        if (closing > sn_maxf(at->separation, 0))
            first = sn_minf(first, at->separation / closing);
    }
    return first;
}

// Whether a manifold is as good as the one at the impact, which comes after this share of the step.
static bool serves(const sn_course *course, const sn_manifold *manifold, float wait)
{
    return wait * course->travel < course->tolerance && sn_manifold_separation(manifold) < SN_NEAR_MISS;
}

static sn_separation axis_across_border(const sn_part_pair *pair)
{
    sn_convex_type type = pair->convex.a->type;
    return pair->surface && (type == SN_CONVEX_BOX || type == SN_CONVEX_HULL) ? sn_border_axis(&pair->convex)
                                                                              : (sn_separation){-SN_FAR};
}

// Makes the meeting's manifold, and returns a direction in the starting frame with the gap along it. That is
// SN_FAR for a triangle that cannot be met.
static sn_separation look_at(const sn_shape_pair *shapes, const path *self, float time, sn_meeting *meeting)
{
    sn_quat turned = move_to(self, time, meeting);
    float gap = sn_collide_parts(&meeting->pair, shapes->margin, &meeting->manifold);
    if (gap == SN_FAR && meeting->pair.convex.a->type > SN_CONVEX_CAPSULE)
        return (sn_separation){SN_FAR};
    // A sphere's or capsule's gap to a triangle is their distance, even where it is hidden and gives no
    // points.
    bool is_exact =
        meeting->pair.surface && meeting->pair.convex.a->type <= SN_CONVEX_CAPSULE && gap < SN_FAR;
    if (meeting->manifold.point_count > 0 || is_exact) {
        sn_vec3 normal = sn_quat_rotate(turned, meeting->manifold.normal);
        if (gap < self->touching)
            return (sn_separation){gap, normal};
        float along = sn_convex_gap_along(&meeting->pair.convex, meeting->manifold.normal);
        if (along > 0.5f * gap)
            return (sn_separation){along, normal};
        sn_separation across = axis_across_border(&meeting->pair);
        if (across.distance > 0.5f * gap)
            return (sn_separation){across.distance, sn_quat_rotate(turned, across.normal)};
    }
    sn_separation nearest = sn_contact_separation(&meeting->pair.convex);
    return (sn_separation){nearest.distance, sn_quat_rotate(turned, nearest.normal)};
}

// Edges that cross almost in a face's plane are given that face's patch, which is the steadier to rest on. A
// blow needs their own normal, unless more of the patch strikes with them.
static void aim_blow(const sn_course *course, sn_meeting *meeting)
{
    sn_manifold *manifold = &meeting->manifold;
    const sn_part_pair *pair = &meeting->pair;
    float nearest = sn_manifold_separation(manifold);
    int striking = 0;
    for (int i = 0; i < manifold->point_count; i++)
        striking += manifold->points[i].separation < nearest + sn_touching_gap(course);
    if (striking != 1 ||
        sn_convex_gap_along(&pair->convex, manifold->normal) > nearest - sn_touching_gap(course))
        return;
    sn_separation across = axis_across_border(pair);
    // If the gap is as wide as at the striking point, those are the edges that strike.
    bool is_nearest = across.distance >= nearest * sn_vec3_dot(across.normal, manifold->normal) - ROUNDING;
    sn_vec3 normal = is_nearest ? across.normal : sn_contact_separation(&pair->convex).normal;
    if (!pair->surface || sn_is_normal_of_surface(pair, sn_vec3_negate(normal)))
        manifold->normal = normal;
}

sn_forecast sn_foresee(const sn_shape_pair *shapes, const sn_part_pair *pair, const sn_manifold *now,
                       sn_meeting *meeting)
{
    const sn_course *course = shapes->course;
    float expected = time_by_solver(shapes, &pair->frame, now);
    if (expected <= 1 ? serves(course, now, expected)
                      : now->point_count > 0 && course->travel < FEW_FEATURES * course->tolerance)
        return expected <= 1 ? SN_FORECAST_AS_NOW : SN_FORECAST_LATER;
    path self = path_of(course, pair);
    probe along = probe_along(&self, now->normal, 0);
    float time = time_of_closing(&along, 0, sn_convex_gap_along(&pair->convex, now->normal));
    if (time > 1)
        return expected > 1 ? SN_FORECAST_LATER : SN_FORECAST_MISS;
    for (int i = 0; time <= 1; i++) {
        sn_separation nearest = look_at(shapes, &self, time, meeting);
        if (nearest.distance == SN_FAR)
            break;
        if (nearest.distance >= self.touching && i < MAX_DIRECTIONS) {
            along = probe_along(&self, nearest.normal, time);
            time = time_of_closing(&along, time, nearest.distance);
        }
        if (time != meeting->time && !(time <= 1 && serves(course, &meeting->manifold, time - meeting->time)))
            continue;
        if (meeting->time == 0)
            return SN_FORECAST_AS_NOW;
        aim_blow(course, meeting);
        return SN_FORECAST_MEET;
    }
    return SN_FORECAST_MISS;
}

void sn_backdate_manifold(const sn_shape_pair *shapes, float time, sn_manifold *manifold)
{
    sn_vec3 travel = sn_travel_by(shapes->motion, shapes->course->sag, time);
    for (sn_manifold_point *at = manifold->points; at < manifold->points + manifold->point_count; at++)
        at->separation =
            sn_maxf(at->separation + closing_by(shapes, time, manifold->normal, at->offset, travel), 0);
}

void sn_clear_course(const sn_shape_pair *shapes, float clearance, sn_manifold *manifold)
{
    for (sn_manifold_point *at = manifold->points; at < manifold->points + manifold->point_count; at++)
        at->separation = sn_maxf(
            at->separation, closing_by(shapes, 1, manifold->normal, at->offset, SN_VEC3_ZERO) + clearance);
}
