// From a pair's manifolds to its patches, which take over the impulses of the ones before.
#include "collision/point_lanes.h"
#include "physics/world.h"

#include <string.h>

static void make_patch(const sn_body *a, const sn_body *b, const sn_manifold *manifold, sn_patch *patch)
{
    sn_vec3 origin = sn_vec3_sub(a->position, a->center);
#pragma GCC unroll 4
    for (int i = 0; i < SN_MANIFOLD_MAX_POINTS; i++) {
        // A mask, because the number of points cannot be predicted.
        int is_used = -(i < manifold->point_count);
        sn_lanes point =
            *(const sn_lanes *)&manifold->points[i & is_used] + (sn_lanes){origin.x, origin.y, origin.z, 0};
        *(sn_lanes *)&patch->points[i] =
            sn_lanes_select((sn_lane_mask){-1, -1, -1, is_used}, point, sn_lanes_splat(SN_UNUSED_SEPARATION));
        patch->impulses[i] = 0;
    }
    patch->normal = manifold->normal;
    patch->friction = sqrtf(a->friction * b->friction);
    patch->friction_impulse = SN_VEC3_ZERO;
    patch->center_offset = sn_vec3_sub(a->center, b->center);
    patch->restitution = sn_maxf(a->restitution, b->restitution);
    patch->twist_impulse = patch->step_impulse = patch->approach_speed = patch->bounce_impulse = 0;
    patch->point_count = manifold->point_count;
    patch->turned = a->turn_odometer + b->turn_odometer;
    patch->surface_velocity = patch->rolling_impulse = SN_VEC3_ZERO;
    patch->rolling_lever = patch->bounce_speed = 0;
}

// Each old point's impulse goes to the nearest new point, so that the load carries over even when a point
// does not. Unused points have none to give, and come after the one that they repeat.
static void inherit_impulses(const sn_patch *old, sn_patch *patch)
{
    sn_point_lanes anchors = sn_points_of(&old->points[0].anchor, &old->points[1].anchor,
                                          &old->points[2].anchor, &old->points[3].anchor);
    sn_lanes distances[SN_MANIFOLD_MAX_POINTS], least = sn_lanes_splat(INFINITY),
                                                left = *(const sn_lanes *)old->impulses;
#pragma GCC unroll 4
    for (int i = 0; i < SN_MANIFOLD_MAX_POINTS; i++) {
        sn_point_lanes apart = sn_points_sub(anchors, sn_points_splat(patch->points[i].anchor));
        distances[i] = sn_points_dot(apart, apart);
        least = sn_lanes_min(distances[i], least);
    }
#pragma GCC unroll 4
    for (int i = 0; i < SN_MANIFOLD_MAX_POINTS; i++) {
        sn_lanes taken = sn_lanes_select(distances[i] == least, left, sn_lanes_splat(0));
        left -= taken;
        patch->impulses[i] += (taken[0] + taken[2]) + (taken[1] + taken[3]);
    }
    patch->friction_impulse = sn_vec3_add(patch->friction_impulse, old->friction_impulse);
    patch->twist_impulse += old->twist_impulse;
    patch->approach_speed = old->approach_speed;
    if (patch->rolling_lever > 0)
        patch->rolling_impulse = sn_vec3_add(patch->rolling_impulse, old->rolling_impulse);
}

void sn_make_patches(const sn_world *world, const sn_pair *pair, const sn_shape_pair *shapes,
                     const sn_pair_contact *contact, sn_patch *patches)
{
    for (int i = 0; i < contact->count; i++)
        make_patch(&world->bodies.items[pair->a], &world->bodies.items[pair->b], &contact->manifolds[i],
                   &patches[i]);
    for (int i = 0; i < contact->count; i++) {
        patches[i].source = contact->sources[i];
        if (contact->sources[i].time > 0)
            patches[i].center_offset =
                sn_vec3_add(patches[i].center_offset,
                            sn_travel_by(shapes->motion, shapes->course->sag, contact->sources[i].time));
    }
    for (int i = 0; (pair->flags & SN_PAIR_DRAGS) && i < contact->count; i++)
        sn_add_drag(&world->bodies.items[pair->a], &world->bodies.items[pair->b], &patches[i]);
    for (uint32_t index = pair->patch; index != SN_NONE; index = world->patches.items[index].next) {
        const sn_patch *old = &world->patches.items[index];
        sn_patch *heir = NULL;
        float best = 0.9f;
        for (sn_patch *at = patches; at < patches + contact->count; at++) {
            float alignment = sn_vec3_dot(at->normal, old->normal);
            heir = alignment > best ? at : heir;
            best = sn_maxf(alignment, best);
        }
        if (heir && heir->point_count == SN_MANIFOLD_MAX_POINTS)
            sn_keep_footholds(&world->bodies.items[pair->a], &world->bodies.items[pair->b], old, heir);
        if (heir)
            inherit_impulses(old, heir);
    }
}

int sn_count_patches(const sn_world *world, const sn_pair *pair)
{
    if (!(pair->point_count & SN_MORE_PATCHES))
        return pair->patch != SN_NONE;
    int count = 0;
    for (uint32_t patch = pair->patch; patch != SN_NONE; patch = world->patches.items[patch].next)
        count++;
    return count;
}

void sn_store_patches(const sn_world *world, sn_pair *pair, const sn_patch *patches, int count)
{
    pair->point_count = (uint8_t)(count > 0 ? patches->point_count | (count > 1 ? SN_MORE_PATCHES : 0) : 0);
    for (uint32_t index = pair->patch; index != SN_NONE; index = world->patches.items[index].next) {
        uint32_t next = world->patches.items[index].next;
        world->patches.items[index] = *patches++;
        world->patches.items[index].next = next;
    }
}

void sn_resize_patches(sn_world *world, sn_pair *pair, int count)
{
    world->pairs_with_patches += (uint32_t)((count > 0) - (pair->patch != SN_NONE));
    for (uint32_t patch = pair->patch, next; patch != SN_NONE; patch = next) {
        next = world->patches.items[patch].next;
        world->patches.items[patch].next = world->free_patch;
        world->free_patch = patch;
    }
    pair->patch = SN_NONE;
    for (int i = 0; i < count; i++) {
        uint32_t patch = world->free_patch;
        if (patch == SN_NONE) {
            patch = (uint32_t)world->patches.count;
            SN_ARRAY_PUSH(world->heap, &world->patches, (sn_patch){.next = SN_NONE});
        }
        world->free_patch = world->patches.items[patch].next;
        world->patches.items[patch].next = pair->patch;
        pair->patch = patch;
    }
}

float sn_pair_separation(const sn_world *world, const sn_pair *pair)
{
    float least = INFINITY;
    for (uint32_t patch = pair->patch; patch != SN_NONE; patch = world->patches.items[patch].next)
        for (int i = 0; i < world->patches.items[patch].point_count; i++)
            least = sn_minf(least, world->patches.items[patch].points[i].separation);
    return least;
}

void sn_forget_contact_impulses(sn_world *world, uint32_t body)
{
    SN_FOR_EACH (end, &world->pair_graph, body) {
        for (uint32_t index = sn_pair_at_link(world, end / 2)->patch; index != SN_NONE;) {
            sn_patch *patch = &world->patches.items[index];
            memset(patch->impulses, 0, sizeof patch->impulses);
            patch->friction_impulse = patch->rolling_impulse = SN_VEC3_ZERO;
            patch->twist_impulse = 0;
            index = patch->next;
        }
    }
}
