#include "collision/contact/foresight.h"
#include "collision/contact/seams.h"

#include "core/assert.h"

#include <string.h>

#define SAME_NORMAL 0.997f      // cosine: parts that push this nearly the same way share a manifold
#define SAME_FORECAST 0.999999f // likewise
#define SHARP_BEND 0.8f         // cosine
#define EDGE_HANDICAP 1e-4f // metres: of contacts that are as near, the one most on a face leads its cluster
#define OPPOSED (-0.5f)     // cosine
#define WELL_INSIDE 0.04f   // metres, of two overlaps together

enum { MAX_CLUSTERS = 12, CLUSTER_POINTS = 24 };

typedef struct cluster {
    sn_vec3 normal; // of the deepest contribution
    float remoteness;
    sn_contact_source source;
    bool is_shared; // by several parts of the ground
    int count;
    sn_manifold_point points[CLUSTER_POINTS];
} cluster;

typedef struct gathering {
    const sn_shape_pair *shapes;
    bool is_forecast, may_have_seam;
    int count;
    cluster clusters[MAX_CLUSTERS];
} gathering;

static inline bool is_out_of_reach(const sn_manifold *manifold, float margin, sn_vec3 motion)
{
    return manifold->point_count == 0 ||
           sn_manifold_separation(manifold) > margin + sn_maxf(sn_vec3_dot(motion, manifold->normal), 0);
}

static void place_manifold(const sn_placement *frame, sn_manifold *manifold)
{
    manifold->normal = sn_place_vector(frame, manifold->normal);
    for (int i = 0; i < manifold->point_count; i++)
        manifold->points[i].offset = sn_place_point(frame, manifold->points[i].offset);
}

// Levels a manifold that is in the frame of `met`, and puts it in world axes. False if nothing is left of it.
static bool finish_manifold(const sn_shape_pair *shapes, const sn_part_pair *start, const sn_part_pair *met,
                            sn_manifold *manifold, sn_contact_source *source)
{
    if (manifold->point_count > 0 && shapes->floor_count > 0)
        sn_level_seam(shapes, start, met, source->time, manifold);
    if (manifold->point_count == 0)
        return false;
    source->parts[0] = start->part_a;
    source->parts[1] = start->part_b;
    place_manifold(&met->frame, manifold);
    return true;
}

static bool needs_foresight(const sn_shape_pair *shapes, const sn_part_pair *pair,
                            const sn_manifold *manifold, float gap)
{
    if (!shapes->course)
        return false;
    bool may_meet = sn_may_meet_later(shapes, gap, sn_vec3_dot(pair->motion, manifold->normal));
    if (!pair->surface || manifold->point_count > 0)
        return may_meet;
    // A triangle gives no manifold while another is nearer, but a fast shape may yet get to its face or edge.
    return shapes->course->travel > 0.5f * shapes->a->min_extent &&
           (may_meet || gap < -shapes->course->tolerance);
}

// From the manifold and the gap of two parts as they are, to their contact in this step, in world axes. False
// if they have none.
static bool find_contact(const sn_shape_pair *shapes, const sn_part_pair *pair, float gap,
                         sn_manifold *manifold, sn_contact_source *source, bool *is_forecast)
{
    sn_meeting meeting;
    bool is_far = shapes->course && gap > shapes->course->near;
    sn_forecast forecast = needs_foresight(shapes, pair, manifold, gap)
                               ? sn_foresee(shapes, pair, manifold, &meeting)
                               : SN_FORECAST_LATER;
    *is_forecast |= forecast == SN_FORECAST_MEET || forecast == SN_FORECAST_MISS;
    source->time = forecast == SN_FORECAST_MEET ? meeting.time : 0;
    source->is_missed = forecast == SN_FORECAST_MISS;
    if (forecast == SN_FORECAST_MEET) {
        *manifold = meeting.manifold;
        if (!finish_manifold(shapes, pair, &meeting.pair, manifold, source))
            return false;
        sn_backdate_manifold(shapes, meeting.time, manifold);
        return true;
    }
    // The plane at an edge or a curve would be in the way of a body that is turned aside, so it is kept only
    // when near.
    if (is_out_of_reach(manifold, shapes->margin, pair->motion) ||
        (is_far &&
         (source->is_missed || (forecast == SN_FORECAST_LATER && !sn_is_on_face(shapes, pair, manifold)))) ||
        !finish_manifold(shapes, pair, pair, manifold, source))
        return false;
    if (source->is_missed)
        sn_clear_course(shapes, gap, manifold);
    return true;
}

static sn_manifold reduce_cluster(const cluster *from)
{
    sn_manifold manifold = {.normal = from->normal};
    sn_reduce_points(from->points, from->count, &manifold);
    return manifold;
}

// NULL if all are taken by nearer contacts.
static cluster *cluster_for(gathering *self, sn_vec3 normal, float time, float remoteness)
{
    cluster *farthest = self->clusters;
    for (cluster *at = self->clusters; at < self->clusters + self->count; at++) {
        // A forecast's separations hold only along its own normal.
        if (sn_vec3_dot(at->normal, normal) > (time + at->source.time > 0 ? SAME_FORECAST : SAME_NORMAL))
            return at;
        farthest = at->remoteness > farthest->remoteness ? at : farthest;
    }
    if (self->count == MAX_CLUSTERS && farthest->remoteness <= remoteness)
        return NULL;
    cluster *fresh = self->count < MAX_CLUSTERS ? &self->clusters[self->count++] : farthest;
    fresh->count = 0;
    fresh->remoteness = SN_FAR;
    return fresh;
}

// The nearest contribution gives a cluster its normal and its source.
static void lead_cluster(cluster *into, sn_ground ground, sn_vec3 normal, float remoteness,
                         const sn_contact_source *source)
{
    int side = ground != SN_GROUND_A;
    into->is_shared = into->count > 0 && (into->is_shared || source->parts[side] != into->source.parts[side]);
    if (remoteness < into->remoteness) {
        into->remoteness = remoteness;
        into->normal = normal;
        into->source = *source;
    }
}

// A cluster's points may be of different times, so they are kept where they are on the shape that moves.
static void carry_points(const sn_shape_pair *shapes, float time, float sign, sn_manifold *manifold)
{
    if (shapes->ground != SN_GROUND_A || time == 0)
        return;
    sn_vec3 travel = sn_travel_by(shapes->motion, shapes->course->sag, time);
    for (int i = 0; i < manifold->point_count; i++)
        manifold->points[i].offset = sn_vec3_add_scaled(manifold->points[i].offset, travel, sign);
}

// The squared distance between a contact's normal and its triangle's.
static float lean_off_face(const sn_part_pair *pair, sn_vec3 normal)
{
    sn_vec3 face = sn_place_vector(&pair->frame, sn_triangle_normal(pair->convex.b->corners));
    return sn_vec3_length_squared(sn_vec3_add(normal, face));
}

static bool gather_part(void *user, const sn_part_pair *pair)
{
    gathering *self = user;
    const sn_shape_pair *shapes = self->shapes;
    sn_manifold manifold;
    sn_contact_source source;
    float gap = sn_collide_parts(pair, shapes->margin, &manifold);
    if (gap == SN_FAR || !find_contact(shapes, pair, gap, &manifold, &source, &self->is_forecast))
        return true;
    float remoteness = source.is_missed  ? shapes->course->travel + gap
                       : source.time > 0 ? source.time * shapes->course->travel
                                         : sn_manifold_separation(&manifold);
    float lean = pair->surface ? lean_off_face(pair, manifold.normal) : 0;
    if (lean > SN_SAME_DIRECTION) {
        self->may_have_seam = self->may_have_seam || (shapes->ground && sn_may_abut(pair));
        remoteness += EDGE_HANDICAP * (1 + lean);
    }
    cluster *into = cluster_for(self, manifold.normal, source.time, remoteness);
    if (!into)
        return true;
    lead_cluster(into, shapes->ground, manifold.normal, remoteness, &source);
    if (into->count + manifold.point_count > CLUSTER_POINTS) {
        sn_manifold reduced = reduce_cluster(into);
        into->count = reduced.point_count;
        memcpy(into->points, reduced.points, sizeof reduced.points);
    }
    carry_points(shapes, source.time, 1, &manifold);
    for (int i = 0; i < manifold.point_count; i++)
        into->points[into->count++] = manifold.points[i];
    return true;
}

// Solids that are well inside each other get pushes from their parts that oppose, and would be squeezed out
// like a pip. Of two such, the one that parts the centres is kept.
static void settle_conflicts(const sn_shape_pair *pair, sn_pair_contact *contact)
{
    sn_vec3 apart = sn_vec3_sub(sn_transform_point(pair->transform_b, pair->b->mass.center),
                                sn_transform_point(pair->transform_a, pair->a->mass.center));
    sn_manifold *all = contact->manifolds;
    unsigned dropped = 0;
    for (int i = 0; i < contact->count; i++) {
        for (int j = i + 1; j < contact->count; j++)
            if (sn_vec3_dot(all[i].normal, all[j].normal) < OPPOSED &&
                sn_manifold_separation(&all[i]) + sn_manifold_separation(&all[j]) < -WELL_INSIDE)
                dropped |= 1U << (sn_vec3_dot(sn_vec3_sub(all[i].normal, all[j].normal), apart) < 0 ? i : j);
    }
    int kept = 0;
    for (int i = 0; i < contact->count; i++)
        if (!(dropped >> i & 1)) {
            contact->sources[kept] = contact->sources[i];
            all[kept++] = all[i];
        }
    contact->count = kept;
}

static void gather_parts(const sn_shape_pair *pair, gathering *found)
{
    found->shapes = pair;
    found->count = 0;
    const sn_shape *ground = pair->ground == SN_GROUND_A ? pair->a : pair->b;
    found->is_forecast = false;
    found->may_have_seam = ground->type == SN_SHAPE_COMPOUND;
    sn_part_search search = {pair->a,      pair->b,      pair->transform_a, pair->transform_b,
                             pair->margin, pair->motion, gather_part,       found};
    sn_visit_part_pairs(&search);
}

static bool find_own_floor(const sn_shape_pair *pair, const cluster *from, sn_floor *floor)
{
    bool is_a = pair->ground == SN_GROUND_A;
    sn_transform pose = is_a ? pair->transform_a : pair->transform_b;
    pose.position = sn_vec3_sub(pose.position, pair->transform_a.position);
    uint32_t part = from->source.parts[!is_a];
    if (from->source.is_missed ||
        !sn_find_floor(is_a ? pair->a : pair->b, pose, part, sn_vec3_scale(from->normal, is_a ? 1 : -1),
                       SN_FACING, floor))
        return false;
    floor->depth = sn_maxf(-from->remoteness, 0);
    floor->time = from->source.time;
    floor->part = from->is_shared ? SN_NO_PART : part;
    return true;
}

// The ground's own parts may be flush with each other. If so they are gathered again, with their floors.
static void level_own_seams(const sn_shape_pair *pair, gathering *found)
{
    for (int i = 1; i < found->count; i++)
        found->may_have_seam |= sn_vec3_dot(found->clusters[i].normal, found->clusters->normal) < SHARP_BEND;
    if (!found->may_have_seam || (found->count == 1 && !found->clusters->is_shared))
        return;
    sn_floor floors[SN_MAX_FLOORS + MAX_CLUSTERS];
    sn_shape_pair levelled = *pair;
    levelled.floors = floors;
    for (int i = 0; i < pair->floor_count; i++)
        floors[i] = pair->floors[i];
    for (int i = 0; i < found->count; i++)
        levelled.floor_count += find_own_floor(pair, &found->clusters[i], &floors[levelled.floor_count]);
    if (levelled.floor_count > pair->floor_count)
        gather_parts(&levelled, found);
    found->shapes = pair;
}

static void collide_many_parts(const sn_shape_pair *pair, sn_pair_contact *contact)
{
    gathering found;
    gather_parts(pair, &found);
    if (pair->ground)
        level_own_seams(pair, &found);
    contact->gap = 0;
    contact->is_forecast = found.is_forecast;
    for (contact->count = 0; contact->count < sn_mini(found.count, SN_PAIR_MAX_MANIFOLDS); contact->count++) {
        cluster *nearest = found.clusters;
        for (int i = 1; i < found.count; i++)
            nearest = found.clusters[i].remoteness < nearest->remoteness ? &found.clusters[i] : nearest;
        contact->manifolds[contact->count] = reduce_cluster(nearest);
        carry_points(pair, nearest->source.time, -1, &contact->manifolds[contact->count]);
        contact->sources[contact->count] = nearest->source;
        nearest->remoteness = SN_FAR;
    }
    if (contact->count > 1 && sn_shape_is_solid(pair->b))
        settle_conflicts(pair, contact);
}

static void collide_convex_shapes(const sn_shape_pair *pair, sn_pair_contact *contact)
{
    sn_part_pair parts;
    parts.convex = (sn_convex_pair){&pair->a->convex, &pair->b->convex,
                                    sn_placement_between(pair->transform_a, pair->transform_b)};
    sn_manifold *manifold = contact->manifolds;
    float reach = pair->margin + sn_vec3_length(pair->motion);
    contact->gap = sn_collide_convex(&parts.convex, reach, manifold);
    contact->axis = manifold->normal;
    contact->count = 0;
    if (contact->gap > reach)
        return;
    parts.frame = sn_placement_from((sn_transform){SN_VEC3_ZERO, pair->transform_a.rotation});
    parts.motion = sn_unplace_vector(&parts.frame, pair->motion);
    parts.part_a = parts.part_b = 0;
    parts.surface = NULL;
    contact->count =
        find_contact(pair, &parts, contact->gap, manifold, contact->sources, &contact->is_forecast);
}

static sn_course swap_course(const sn_course *course, sn_vec3 shift)
{
    sn_course swapped = *course;
    swapped.sag = sn_vec3_negate(course->sag);
    for (int side = 0; side < 2; side++) {
        swapped.spins[side] = course->spins[1 - side];
        swapped.pivots[side] = sn_vec3_sub(course->pivots[1 - side], shift);
    }
    return swapped;
}

static void collide_swapped(const sn_shape_pair *pair, sn_pair_contact *contact)
{
    static const sn_ground swapped_grounds[] = {SN_GROUND_NONE, SN_GROUND_B, SN_GROUND_A};
    sn_vec3 shift = sn_vec3_sub(pair->transform_b.position, pair->transform_a.position);
    sn_course course = pair->course ? swap_course(pair->course, shift) : (sn_course){0};
    sn_floor floors[SN_MAX_FLOORS];
    for (int i = 0; i < pair->floor_count; i++) {
        floors[i] = pair->floors[i];
        floors[i].middle = sn_vec3_sub(floors[i].middle, shift);
    }
    sn_shape_pair swapped = {pair->b,
                             pair->a,
                             pair->transform_b,
                             pair->transform_a,
                             pair->margin,
                             sn_vec3_negate(pair->motion),
                             pair->course ? &course : NULL,
                             swapped_grounds[pair->ground],
                             floors,
                             pair->floor_count};
    sn_collide_pair(&swapped, contact);
    contact->axis = sn_quat_rotate(sn_quat_relative(pair->transform_a.rotation, pair->transform_b.rotation),
                                   sn_vec3_negate(contact->axis));
    for (int m = 0; m < contact->count; m++) {
        sn_manifold *at = &contact->manifolds[m];
        sn_contact_source *source = &contact->sources[m];
        sn_vec3 origin = sn_vec3_add(shift, sn_travel_by(swapped.motion, course.sag, source->time));
        at->normal = sn_vec3_negate(at->normal);
        for (int i = 0; i < at->point_count; i++)
            at->points[i].offset = sn_vec3_add(at->points[i].offset, origin);
        *source = (sn_contact_source){source->time, {source->parts[1], source->parts[0]}, source->is_missed};
    }
}

void sn_collide_pair(const sn_shape_pair *pair, sn_pair_contact *contact)
{
    SN_ASSERT(pair->floor_count <= SN_MAX_FLOORS);
    contact->axis = SN_VEC3_ZERO;
    contact->is_forecast = false;
    bool are_convex = !pair->a->nodes && !pair->b->nodes;
    if (are_convex ? pair->a->type < pair->b->type
                   : !sn_shape_is_solid(pair->a) && sn_shape_is_solid(pair->b)) {
        collide_swapped(pair, contact);
    } else if (are_convex) {
        collide_convex_shapes(pair, contact);
    } else if (sn_shape_is_solid(pair->a)) {
        collide_many_parts(pair, contact);
    } else {
        contact->count = 0;
        contact->gap = 0;
    }
}
