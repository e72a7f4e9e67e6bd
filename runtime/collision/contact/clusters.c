// Gathers the contacts of many pairs of parts into a few manifolds, by their normals.
#include "collision/contact/flight.h"
#include "collision/contact/footing.h"
#include "collision/contact/part_contact.h"
#include "collision/contact/seams.h"

#include <string.h>

#define SAME_NORMAL 0.997f      // cosine: parts that push this nearly the same way share a manifold
#define SAME_FORECAST 0.999999f // likewise
#define LEVEL_BEND 1e-3f        // radians
#define SHARP_BEND 0.8f         // cosine
#define EDGE_HANDICAP 1e-4f // metres: of contacts that are as near, the one most on a face leads its cluster
#define OPPOSED (-0.5f)     // cosine
#define WELL_INSIDE 0.04f   // metres, of two overlaps together

enum { MAX_CLUSTERS = 12, CLUSTER_POINTS = 64 };

typedef struct cluster {
    sn_vec3 normal;             // of the contribution that leads
    float remoteness, standing; // of the nearest contribution, and of the one that leads
    sn_contact_source source;
    uint32_t facing_part; // of the ground, that may have a face this way
    bool is_shared;       // by several such
    bool is_uneven;       // it has points of a surface, whose normals differ
    bool is_reduced;      // its points are those of one manifold
    int count;
    sn_manifold_point points[CLUSTER_POINTS];
} cluster;

typedef struct gathering {
    const sn_shape_pair *shapes;
    bool is_forecast, is_flown_past, may_have_seam;
    float gap; // the least of any two parts
    int count;
    cluster clusters[MAX_CLUSTERS];
} gathering;

static sn_manifold reduce_cluster(const cluster *from)
{
    sn_manifold manifold = {from->normal, from->count};
    if (from->is_reduced)
        memcpy(manifold.points, from->points, sizeof manifold.points);
    else
        (from->is_uneven ? sn_reduce_uneven_points : sn_reduce_points)(from->points, from->count, &manifold);
    return manifold;
}

// NULL if all are taken by nearer contacts.
static cluster *cluster_for(gathering *self, sn_vec3 normal, float time, float remoteness)
{
    cluster *farthest = self->clusters;
    for (cluster *at = self->clusters; at < self->clusters + self->count; at++) {
        // A forecast's separations hold only along its own normal.
        if (sn_vec3_dot(at->normal, normal) > (time + at->source.time > 0 ? SAME_FORECAST : SAME_NORMAL)) {
            at->is_uneven |= !sn_shape_is_solid(self->shapes->b) &&
                             sn_vec3_distance_squared(at->normal, normal) > LEVEL_BEND * LEVEL_BEND;
            return at;
        }
        farthest = at->remoteness > farthest->remoteness ? at : farthest;
    }
    if (self->count == MAX_CLUSTERS && farthest->remoteness <= remoteness)
        return NULL;
    cluster *fresh = self->count < MAX_CLUSTERS ? &self->clusters[self->count++] : farthest;
    fresh->count = 0;
    fresh->facing_part = SN_NO_PART;
    fresh->is_shared = fresh->is_uneven = false;
    fresh->remoteness = SN_FAR;
    return fresh;
}

// The nearest contribution gives a cluster its normal and its source.
static void lead_cluster(cluster *into, sn_ground ground, sn_vec3 normal, float remoteness, float lean,
                         const sn_contact_source *source)
{
    uint32_t part = source->parts[ground != SN_GROUND_A];
    if (lean < 2 * (1 - SN_FACING)) {
        into->is_shared |= into->facing_part != SN_NO_PART && into->facing_part != part;
        into->facing_part = part;
    }
    float standing = remoteness + (lean > SN_SAME_DIRECTION ? EDGE_HANDICAP * (1 + lean) : 0);
    into->remoteness = sn_minf(into->remoteness, remoteness);
    if (into->count == 0 || standing < into->standing) {
        into->standing = standing;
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

static void add_points(cluster *into, const sn_manifold_point *points, int count)
{
    if (into->count + count > CLUSTER_POINTS) {
        sn_manifold reduced = reduce_cluster(into);
        into->count = reduced.point_count;
        memcpy(into->points, reduced.points, sizeof reduced.points);
    }
    into->is_reduced = into->count == 0;
    for (int i = 0; i < count; i++)
        into->points[into->count++] = points[i];
}

static bool gather_part(void *user, const sn_part_pair *pair)
{
    gathering *self = user;
    const sn_shape_pair *shapes = self->shapes;
    sn_manifold manifold;
    sn_contact_source source;
    float gap = sn_collide_parts(pair, shapes->margin, &manifold);
    if (gap == SN_FAR)
        return true;
    self->gap = sn_minf(self->gap, gap);
    float remoteness = sn_find_part_contact(shapes, pair, gap, &manifold, &source, &self->is_forecast);
    if (remoteness == SN_FAR)
        return true;
    float lean = pair->surface ? lean_off_face(pair, manifold.normal) : 0;
    self->may_have_seam =
        self->may_have_seam || (lean > SN_SAME_DIRECTION && shapes->ground && sn_may_abut(pair));
    cluster *into = cluster_for(self, manifold.normal, source.time, remoteness);
    if (!into)
        return true;
    lead_cluster(into, shapes->ground, manifold.normal, remoteness, lean, &source);
    carry_points(shapes, source.time, 1, &manifold);
    add_points(into, manifold.points, manifold.point_count);
    return true;
}

static void gather_footing(gathering *self, const sn_part_pair *pair, sn_footing *footing)
{
    sn_footing_point *points = footing->points, deepest = points[footing->deepest];
    points[footing->deepest] = points[0];
    points[0] = deepest;
    self->gap = 0;
    for (const sn_footing_point *at = points; at < points + footing->count; at++) {
        sn_vec3 normal = sn_place_vector(&pair->frame, at->normal);
        sn_manifold_point point = {sn_place_point(&pair->frame, at->point.offset), at->point.separation};
        // None may take the lead from the deepest, by being as deep to within rounding.
        float remoteness = sn_maxf(point.separation, deepest.point.separation);
        cluster *into = cluster_for(self, normal, 0, remoteness);
        if (!into)
            continue;
        lead_cluster(into, self->shapes->ground, normal, remoteness, 0,
                     &(sn_contact_source){0, {pair->part_a, at->triangle}});
        add_points(into, &point, 1);
    }
}

// Those from `first` on that have a bit in `lanes`.
static void gather_lanes(gathering *self, const sn_nearby *nearby, int first, uint64_t lanes)
{
    sn_vec3 corners[3];
    sn_convex triangle = {.type = SN_CONVEX_TRIANGLE, .corners = corners};
    sn_part_pair pair = *nearby->pair;
    pair.convex.b = &triangle;
    while (lanes) {
        int at = first + sn_pop_bit(&lanes);
        for (int k = 0; k < 3; k++)
            corners[k] = sn_points_at(&nearby->blocks[at / 4].corners[k], at % 4);
        pair.part_b = nearby->triangles[at];
        gather_part(self, &pair);
    }
}

static void gather_triangles(void *user, const sn_part_pair *part, const uint32_t *triangles, int count,
                             bool is_all)
{
    gathering *self = user;
    sn_nearby nearby;
    sn_footing footing;
    sn_place_nearby(part, triangles, count, &nearby);
    if (is_all && sn_find_footing(self->shapes, &nearby, &footing)) {
        gather_footing(self, part, &footing);
        return;
    }
    for (int first = 0; first < count; first += SN_TRIANGLE_RUN) {
        uint64_t lanes = sn_lanes_to_collide(&nearby, first, self->shapes->margin);
        if (lanes && is_all && count <= SN_TRIANGLE_RUN && sn_flies_clear(self->shapes, &nearby, lanes)) {
            self->is_flown_past = true;
            self->gap = 0;
        } else {
            gather_lanes(self, &nearby, first, lanes);
        }
    }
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
    found->is_forecast = found->is_flown_past = false;
    found->gap = pair->margin;
    found->may_have_seam = ground->type == SN_SHAPE_COMPOUND;
    sn_part_search search = {pair->a,           pair->b,      pair->transform_a,
                             pair->transform_b, pair->margin, pair->motion,
                             gather_part,       found,        gather_triangles};
    sn_visit_part_pairs(&search);
}

static bool find_own_floor(const sn_shape_pair *pair, const cluster *from, sn_floor *floor)
{
    bool is_a = pair->ground == SN_GROUND_A;
    sn_transform pose = is_a ? pair->transform_a : pair->transform_b;
    pose.position = sn_vec3_sub(pose.position, pair->transform_a.position);
    uint32_t part = from->source.parts[!is_a];
    if (!sn_find_floor(is_a ? pair->a : pair->b, pose, part, sn_vec3_scale(from->normal, is_a ? 1 : -1),
                       SN_FACING, floor))
        return false;
    floor->depth = sn_maxf(-from->remoteness, 0);
    floor->time = from->source.is_missed ? INFINITY : from->source.time;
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

void sn_collide_many_parts(const sn_shape_pair *pair, sn_pair_contact *contact)
{
    gathering found;
    gather_parts(pair, &found);
    if (pair->ground)
        level_own_seams(pair, &found);
    contact->gap = sn_maxf(found.gap, 0);
    contact->is_forecast = found.is_forecast;
    contact->is_flown_past = found.is_flown_past;
    for (contact->count = 0; contact->count < sn_mini(found.count, SN_PAIR_MAX_MANIFOLDS); contact->count++) {
        cluster *nearest = found.clusters;
        for (int i = 1; i < found.count; i++)
            nearest = found.clusters[i].remoteness < nearest->remoteness ? &found.clusters[i] : nearest;
        contact->manifolds[contact->count] = reduce_cluster(nearest);
        carry_points(pair, nearest->source.time, -1, &contact->manifolds[contact->count]);
        contact->sources[contact->count] = nearest->source;
        nearest->remoteness = SN_FAR;
    }
    if (contact->count > 1 && sn_shape_is_solid(pair->b) && !pair->keeps_conflicts)
        settle_conflicts(pair, contact);
}
