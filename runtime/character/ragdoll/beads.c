#include "character/ragdoll/beads.h"
#include "character/rig/overlaps.h"
#include "core/assert.h"
#include "model/outline.h"

enum { MOST_BEADS = 7, SURFACES = 8 };

static const float PROBE_RADIUS = 0.01f;
static const float BEARING_REACH = 0.8f; // from a bead's centre
static const float CONTACT_REACH = 0.2f; // from the skin: more than a limb moves in a step
static const float CONTACT_WEIGHT = 4000;
static const float LEAST_BEARING_Y = 0.35f; // of a normal
static const float INNER_SHARE = 0.85f;     // of a limb's radius, which is that of its thickest part

static void string_limb(sn_beads *beads, const sn_rig *rig, int limb)
{
    const sn_rig_limb *plan = &rig->limbs[limb];
    float scale = sn_posture_scale(rig);
    sn_segment core = sn_limb_segment_at(plan, SN_TRANSFORM_IDENTITY);
    // About a radius apart, so that a corner cannot get in between two.
    int count = sn_clampi((int)(plan->length / sn_maxf(plan->radius, 1e-6f) - 0.6f), 1, MOST_BEADS);
    for (int i = 0; i < count; i++) {
        sn_vec3 center = sn_vec3_lerp(core.a, core.b, count == 1 ? 0.5f : (float)i / (float)(count - 1));
        bool is_inner = (i > 0 && i < count - 1) || rig->model->mesh_count == 0;
        beads->items[beads->count++] =
            (sn_bead){limb, sn_vec3_scale(center, scale), is_inner ? INNER_SHARE * plan->radius * scale : 0};
    }
}

static int nearest_bead(const sn_beads *beads, int first, sn_vec3 point)
{
    int nearest = first;
    for (int i = first + 1; i < beads->count; i++)
        if (sn_vec3_distance_squared(point, beads->items[i].center) <
            sn_vec3_distance_squared(point, beads->items[nearest].center))
            nearest = i;
    return nearest;
}

// Shares a limb's skin among its beads, which are the last from `first` on. Returns the points used so far.
static int share_skin(sn_beads *beads, const sn_rig *rig, int first, int used)
{
    int limb = beads->items[first].limb;
    sn_transform rest = rig->model->joint_rests[rig->limbs[limb].joint];
    for (int bead = first; bead < beads->count; bead++) {
        beads->items[bead].first_point = used;
        for (int joint = 0; joint < rig->model->joint_count; joint++) {
            const sn_joint_skin *skin = sn_skin_of(rig->model, joint);
            for (int i = 0; rig->carriers[joint] == limb && i < skin->point_count; i++) {
                sn_vec3 point = sn_transform_unpoint(rest, skin->points[i].rest);
                if (nearest_bead(beads, first, sn_vec3_scale(point, sn_posture_scale(rig))) == bead)
                    beads->sources[used++] = &skin->points[i];
            }
        }
        beads->items[bead].point_count = used - beads->items[bead].first_point;
    }
    return used;
}

sn_beads sn_create_beads(sn_heap *heap, const sn_rig *rig, const sn_figure *figure)
{
    int point_count = 1;
    for (int joint = 0; joint < rig->model->joint_count; joint++)
        point_count += sn_skin_of(rig->model, joint)->point_count;
    sn_beads beads = {.items = SN_HEAP_NEW(heap, sn_bead, MOST_BEADS * rig->limb_count),
                      .sources = SN_HEAP_NEW(heap, const sn_outline_point *, point_count),
                      .points = SN_HEAP_NEW(heap, sn_vec3, point_count)};
    sn_heap_open_reserve(heap);
    SN_MUST(beads.probe = sn_shape_create_sphere(heap, sn_maxf(PROBE_RADIUS * figure->height / 1.8f, 1e-3f),
                                                 sn_unexpected));
    sn_heap_close_reserve(heap);
    for (int limb = 0, used = 0; limb < rig->limb_count; limb++) {
        int first = beads.count;
        string_limb(&beads, rig, limb);
        used = share_skin(&beads, rig, first, used);
    }
    return beads;
}

void sn_destroy_beads(sn_beads *beads, sn_heap *heap)
{
    sn_shape_release(heap, beads->probe);
    sn_heap_free(heap, beads->items);
    sn_heap_free(heap, (void *)beads->sources);
    sn_heap_free(heap, beads->points);
}

void sn_skin_beads(sn_beads *beads, const sn_rig *rig, const sn_pose *pose, const sn_posture *posture)
{
    float scale = sn_posture_scale(rig);
    for (sn_bead *bead = beads->items; bead < beads->items + beads->count; bead++) {
        float squared = bead->radius * bead->radius;
        for (int i = bead->first_point; i < bead->first_point + bead->point_count; i++) {
            beads->points[i] = sn_transform_unpoint(
                posture->joints[bead->limb], sn_vec3_scale(sn_posed_point(beads->sources[i], pose), scale));
            squared = sn_maxf(squared, sn_vec3_distance_squared(beads->points[i], bead->center));
        }
        bead->extent = sqrtf(squared);
    }
}

// The point of a bead's skin that is farthest along `way`, of those that are on the side `side` of its
// centre.
static sn_vec3 farthest_skin(const sn_beads *beads, const sn_bead *bead, sn_vec3 way, sn_vec3 side)
{
    sn_vec3 farthest = sn_vec3_add_scaled(bead->center, way, bead->radius);
    float reach = sn_vec3_dot(farthest, way), middle = sn_vec3_dot(bead->center, side);
    const sn_vec3 *points = beads->points + bead->first_point;
    for (int i = 0; i < bead->point_count; i++) {
        float along = sn_vec3_dot(points[i], way);
        if (along > reach && sn_vec3_dot(points[i], side) >= middle) {
            reach = along;
            farthest = points[i];
        }
    }
    return farthest;
}

// A loose body that lies on the figure is not a ceiling. A table top still bears a snagged limb.
static bool is_in_the_way(const sn_beads *beads, int limb, const sn_scenery *scenery,
                          const sn_surface *surface)
{
    const float least_floor_y = 0.7f;
    if ((beads->snagged >> limb & 1) && surface->normal.y < least_floor_y && sn_is_thin(scenery, surface))
        return false;
    return surface->on->type != SN_BODY_DYNAMIC || (surface->normal.y > -0.2f && surface->distance > 0) ||
           sn_is_bedding(scenery->bedding, surface->on->body);
}

static void meet_surface(const sn_beads *beads, const sn_bead *bead, sn_transform joint,
                         const sn_surface *surface, float slack, sn_demands *demands, sn_bearing *bearing)
{
    sn_vec3 way = sn_quat_unrotate(joint.rotation, sn_vec3_negate(surface->normal));
    sn_vec3 point = farthest_skin(beads, bead, way, SN_VEC3_ZERO);
    float level = sn_vec3_dot(surface->point, surface->normal);
    float gap = sn_vec3_dot(sn_transform_point(joint, point), surface->normal) - level;
    if (bearing && surface->normal.y > LEAST_BEARING_Y && gap < bearing->gap)
        *bearing = (sn_bearing){gap, point, surface->normal};
    if (!demands || gap > CONTACT_REACH)
        return;
    sn_demand demand = {bead->limb, point, surface->normal, level - slack, CONTACT_WEIGHT, true};
    sn_add_demand(demands, demand);
    if (gap >= 0.25f * CONTACT_REACH)
        return;
    // A second point, across from the first, keeps a flat side from rocking.
    demand.point = farthest_skin(beads, bead, way, sn_vec3_reject(sn_vec3_sub(bead->center, point), way));
    if (!sn_vec3_equal(demand.point, point))
        sn_add_demand(demands, demand);
}

void sn_meet_scenery(const sn_beads *beads, const sn_posture *posture, const sn_scenery *scenery, float slack,
                     sn_demands *demands, sn_bearing *bearings)
{
    for (int i = 0; bearings && i < beads->count; i++)
        bearings[beads->items[i].limb].gap = INFINITY;
    for (const sn_bead *bead = beads->items; bead < beads->items + beads->count; bead++) {
        sn_transform joint = posture->joints[bead->limb];
        float margin = bead->extent + (demands ? CONTACT_REACH : 0);
        if (bearings) // only a surface that is nearer than the limb's bearing so far can replace it
            margin = sn_maxf(margin, sn_minf(BEARING_REACH, bead->extent + bearings[bead->limb].gap));
        sn_surface surfaces[SURFACES];
        int count = sn_scenery_near(scenery, beads->probe, sn_transform_point(joint, bead->center), margin,
                                    surfaces, SURFACES);
        for (int i = 0; i < count; i++)
            if (is_in_the_way(beads, bead->limb, scenery, &surfaces[i]))
                meet_surface(beads, bead, joint, &surfaces[i], slack, demands,
                             bearings ? &bearings[bead->limb] : NULL);
    }
}

void sn_keep_off_walls(const sn_beads *beads, const sn_posture *posture, const sn_scenery *scenery, int limb,
                       float gap, float weight, sn_demands *demands)
{
    sn_transform joint = posture->joints[limb];
    for (const sn_bead *bead = beads->items; bead < beads->items + beads->count; bead++) {
        if (bead->limb != limb)
            continue;
        sn_surface surfaces[SURFACES];
        int count = sn_scenery_near(scenery, beads->probe, sn_transform_point(joint, bead->center),
                                    bead->extent + CONTACT_REACH, surfaces, SURFACES);
        for (const sn_surface *wall = surfaces; wall < surfaces + count; wall++) {
            sn_vec3 way = sn_quat_unrotate(joint.rotation, sn_vec3_negate(wall->normal));
            if (fabsf(wall->normal.y) <= LEAST_BEARING_Y && is_in_the_way(beads, limb, scenery, wall))
                sn_add_demand(demands,
                              (sn_demand){limb, farthest_skin(beads, bead, way, SN_VEC3_ZERO), wall->normal,
                                          sn_vec3_dot(wall->point, wall->normal) + gap, weight, true});
        }
    }
}
