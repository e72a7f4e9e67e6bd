// The floors that a body has on several static or kinematic bodies at once. See collision/contact/seams.h.
#include "collision/shape/shape.h"
#include "physics/world.h"

#define SAME_LEVEL 1e-4f // metres
#define FAR_ABOVE 0.01f  // metres over a floor, at which a shape is surely not under it

static sn_vec3 outward_normal(const sn_world *world, const sn_pair *pair, const sn_patch *patch)
{
    return world->marks.items[pair->a].is_dynamic ? sn_vec3_negate(patch->normal) : patch->normal;
}

bool sn_find_patch_floor(const sn_world *world, const sn_pair *pair, const sn_patch *patch, sn_vec3 origin,
                         sn_floor *floor)
{
    int side = world->marks.items[pair->a].is_dynamic;
    const sn_body *ground = &world->bodies.items[side ? pair->b : pair->a];
    float separation = INFINITY;
    for (int i = 0; i < patch->point_count; i++)
        separation = sn_minf(separation, patch->points[i].separation);
    return ground->type != SN_BODY_DYNAMIC && !patch->source.is_missed &&
           patch->source.parts[side] < (uint32_t)ground->shape->part_count &&
           sn_find_floor(ground->shape,
                         (sn_transform){sn_vec3_sub(ground->position, origin), ground->rotation},
                         patch->source.parts[side], outward_normal(world, pair, patch), patch->source.time,
                         separation, floor);
}

// A floor changes nothing for contacts that push its own way, or with a convex body that stands out of it.
static bool may_hide(const sn_world *world, const sn_pair *pair, const sn_body *ground, const sn_floor *floor)
{
    bool differs = false;
    for (uint32_t at = pair->patch; at != SN_NONE; at = world->patches.items[at].next)
        differs |= sn_vec3_distance_squared(outward_normal(world, pair, &world->patches.items[at]),
                                            floor->normal) > SN_SAME_DIRECTION;
    if (ground->shape->nodes || !differs)
        return ground->shape->nodes;
    sn_vec3 position = sn_vec3_sub(ground->position, world->bodies.items[pair->a].position);
    sn_placement place = sn_placement_from((sn_transform){position, ground->rotation});
    return sn_convex_reach(&ground->shape->convex, &place, floor->normal) <
           sn_vec3_dot(floor->middle, floor->normal) + FAR_ABOVE;
}

// Many flush tiles make one floor. Returns the new count.
static int add_floor(sn_floor *floors, int count, sn_floor floor)
{
    for (sn_floor *at = floors; at < floors + count; at++) {
        if (sn_vec3_distance_squared(at->normal, floor.normal) < SN_SAME_DIRECTION &&
            fabsf(sn_vec3_dot(sn_vec3_sub(at->middle, floor.middle), floor.normal)) < SAME_LEVEL) {
            float depth = sn_maxf(floor.depth, at->depth);
            if (floor.is_firm && (!at->is_firm || floor.time < at->time))
                *at = floor;
            at->depth = depth;
            return count;
        }
    }
    if (count < SN_MAX_FLOORS)
        floors[count++] = floor;
    return count;
}

int sn_find_other_floors(const sn_world *world, const sn_pair *pair, sn_floor *floors)
{
    uint32_t mover = world->marks.items[pair->a].is_dynamic ? pair->a : pair->b;
    uint32_t ground = pair->a + pair->b - mover;
    int count = 0;
    SN_FOR_EACH (end, &world->pair_graph, mover) {
        uint32_t other = sn_graph_other(&world->pair_graph, end);
        if (other == ground || world->marks.items[other].is_dynamic)
            continue;
        const sn_pair *beside = sn_pair_at_link(world, end / 2);
        if (beside->flags & SN_PAIR_PASSING)
            continue;
        for (uint32_t at = beside->patch; at != SN_NONE; at = world->patches.items[at].next) {
            sn_floor floor;
            if (sn_find_patch_floor(world, beside, &world->patches.items[at],
                                    world->bodies.items[pair->a].position, &floor) &&
                may_hide(world, pair, &world->bodies.items[ground], &floor))
                count = add_floor(floors, count, floor);
        }
    }
    return count;
}
