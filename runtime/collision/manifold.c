#include "collision/contact/contact.h"

#include <string.h>

#define SAME_NORMAL 0.997f // cosine: parts that push this nearly the same way share a manifold
#define GRAZE_DEPTH 0.003f // metres
#define OPPOSED (-0.5f)    // cosine
#define WELL_INSIDE 0.04f  // metres, of two overlaps together

enum { MAX_CLUSTERS = 12, CLUSTER_POINTS = 24 };

typedef struct cluster {
    sn_vec3 normal; // of the deepest contribution
    float separation;
    int count;
    sn_manifold_point points[CLUSTER_POINTS];
} cluster;

typedef struct gathering {
    const sn_shape_pair *shapes;
    int count;
    cluster clusters[MAX_CLUSTERS];
} gathering;

// Whether the plane with this normal keeps the shapes apart all through the motion, and is not the contact's
// own.
static bool is_clear_along(const sn_convex_pair *pair, sn_vec3 motion, sn_vec3 normal, sn_vec3 contact_normal)
{
    float approach = sn_vec3_dot(motion, normal);
    return approach < 0.9f * sn_vec3_dot(motion, contact_normal) &&
           sn_vec3_dot(normal, contact_normal) < 0.99999f &&
           sn_convex_gap_along(pair, normal) - sn_maxf(approach, 0) > -GRAZE_DEPTH;
}

static sn_vec3 normal_after(sn_convex_pair pair, sn_vec3 motion)
{
    pair.b_in_a.origin = sn_vec3_sub(pair.b_in_a.origin, motion);
    return sn_convex_separation(&pair).normal;
}

// A contact that is not yet touching stands for a whole plane, though only an edge may be there. It is false
// if some other plane keeps the shapes apart. The ones to try are the normals at the end of the motion and in
// passing.
static bool is_grazed(const sn_convex_pair *pair, sn_vec3 motion, const sn_manifold *manifold)
{
    sn_vec3 normal = manifold->normal;
    float separation = sn_manifold_separation(manifold), approach = sn_vec3_dot(motion, normal);
    if (separation < -GRAZE_DEPTH || approach <= sn_maxf(separation, 1e-4f))
        return false;
    if (pair->b->type == SN_CONVEX_TRIANGLE &&
        is_clear_along(pair, motion, sn_vec3_negate(sn_triangle_normal(pair->b->corners)), normal))
        return true;
    if (is_clear_along(pair, motion, normal_after(*pair, motion), normal))
        return true;
    // Near a graze the gap closes as a parabola, whose lowest point is twice as far as its tangent's zero.
    float passing = 2 * sn_maxf(separation, 0) / approach;
    return passing < 1 &&
           is_clear_along(pair, motion, normal_after(*pair, sn_vec3_scale(motion, passing)), normal);
}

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

static sn_manifold reduce_cluster(const cluster *from)
{
    sn_manifold manifold = {.normal = from->normal};
    sn_reduce_points(from->points, from->count, &manifold);
    return manifold;
}

// NULL if all are taken by deeper contacts.
static cluster *cluster_for(gathering *self, sn_vec3 normal, float separation)
{
    cluster *shallowest = self->clusters;
    for (cluster *at = self->clusters; at < self->clusters + self->count; at++) {
        if (sn_vec3_dot(at->normal, normal) > SAME_NORMAL)
            return at;
        shallowest = at->separation > shallowest->separation ? at : shallowest;
    }
    if (self->count == MAX_CLUSTERS && shallowest->separation <= separation)
        return NULL;
    cluster *fresh = self->count < MAX_CLUSTERS ? &self->clusters[self->count++] : shallowest;
    fresh->count = 0;
    fresh->separation = SN_FAR;
    return fresh;
}

static bool gather_part(void *user, const sn_part_pair *pair)
{
    gathering *self = user;
    sn_manifold manifold;
    sn_collide_parts(pair, self->shapes->margin, &manifold);
    if (is_out_of_reach(&manifold, self->shapes->margin, pair->motion))
        return true;
    // What comes down on the face of a triangle does not graze it.
    bool is_on_face = pair->surface && pair->convex.a->radius > 0 &&
                      sn_vec3_dot(manifold.normal, sn_triangle_normal(pair->convex.b->corners)) < -0.999999f;
    if (self->shapes->skips_grazes && !is_on_face && is_grazed(&pair->convex, pair->motion, &manifold))
        return true;
    place_manifold(&pair->frame, &manifold);
    float separation = sn_manifold_separation(&manifold);
    cluster *into = cluster_for(self, manifold.normal, separation);
    if (!into)
        return true;
    if (separation < into->separation) {
        into->separation = separation;
        into->normal = manifold.normal;
    }
    if (into->count + manifold.point_count > CLUSTER_POINTS) {
        sn_manifold reduced = reduce_cluster(into);
        into->count = reduced.point_count;
        memcpy(into->points, reduced.points, sizeof reduced.points);
    }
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
        if (!(dropped >> i & 1))
            all[kept++] = all[i];
    contact->count = kept;
}

static void collide_many_parts(const sn_shape_pair *pair, sn_pair_contact *contact)
{
    gathering found;
    found.shapes = pair;
    found.count = 0;
    sn_part_search search = {pair->a,      pair->b,      pair->transform_a, pair->transform_b,
                             pair->margin, pair->motion, gather_part,       &found};
    sn_visit_part_pairs(&search);
    contact->gap = 0;
    for (contact->count = 0; contact->count < sn_mini(found.count, SN_PAIR_MAX_MANIFOLDS); contact->count++) {
        cluster *deepest = found.clusters;
        for (int i = 1; i < found.count; i++)
            deepest = found.clusters[i].separation < deepest->separation ? &found.clusters[i] : deepest;
        contact->manifolds[contact->count] = reduce_cluster(deepest);
        deepest->separation = SN_FAR;
    }
    if (contact->count > 1 && sn_shape_is_solid(pair->b))
        settle_conflicts(pair, contact);
}

static void collide_convex_shapes(const sn_shape_pair *pair, sn_pair_contact *contact)
{
    sn_convex_pair convex = {&pair->a->convex, &pair->b->convex,
                             sn_placement_between(pair->transform_a, pair->transform_b)};
    sn_manifold *manifold = contact->manifolds;
    contact->gap = sn_collide_convex(&convex, pair->margin + sn_vec3_length(pair->motion), manifold);
    contact->axis = manifold->normal;
    contact->count = 0;
    if (manifold->point_count == 0)
        return;
    sn_placement frame = sn_placement_from((sn_transform){SN_VEC3_ZERO, pair->transform_a.rotation});
    sn_vec3 motion = sn_unplace_vector(&frame, pair->motion);
    if (is_out_of_reach(manifold, pair->margin, motion))
        return;
    if (pair->skips_grazes && is_grazed(&convex, motion, manifold)) {
        contact->gap = 0;
        return;
    }
    place_manifold(&frame, manifold);
    contact->count = 1;
}

void sn_collide_pair(const sn_shape_pair *pair, sn_pair_contact *contact)
{
    contact->axis = SN_VEC3_ZERO;
    bool are_convex = !pair->a->nodes && !pair->b->nodes;
    if (are_convex ? pair->a->type < pair->b->type
                   : !sn_shape_is_solid(pair->a) && sn_shape_is_solid(pair->b)) {
        sn_shape_pair swapped = {pair->b,           pair->a,      pair->transform_b,
                                 pair->transform_a, pair->margin, sn_vec3_negate(pair->motion),
                                 pair->skips_grazes};
        sn_collide_pair(&swapped, contact);
        contact->axis =
            sn_quat_rotate(sn_quat_relative(pair->transform_a.rotation, pair->transform_b.rotation),
                           sn_vec3_negate(contact->axis));
        sn_vec3 shift = sn_vec3_sub(pair->transform_b.position, pair->transform_a.position);
        for (sn_manifold *at = contact->manifolds; at < contact->manifolds + contact->count; at++) {
            at->normal = sn_vec3_negate(at->normal);
            for (int i = 0; i < at->point_count; i++)
                at->points[i].offset = sn_vec3_add(at->points[i].offset, shift);
        }
    } else if (are_convex) {
        collide_convex_shapes(pair, contact);
    } else if (sn_shape_is_solid(pair->a)) {
        collide_many_parts(pair, contact);
    } else {
        contact->count = 0;
        contact->gap = 0;
    }
}
