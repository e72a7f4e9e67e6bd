// The floors that a body has on several static or kinematic bodies at once. See collision/contact/seams.h.
#include "collision/shape/shape.h"
#include "physics/world.h"

#define FLUSH 0.99999f // cosine
#define SAME_FACE \
    1e-8f // the squared distance between normals, below which neither tells which way the other leans
#define SAME_LEVEL 1e-4f // metres
#define FAR_ABOVE 0.01f  // metres over a floor, at which a shape is surely not under it

static sn_vec3 outward_normal(const sn_world *world, const sn_pair *pair, const sn_patch *patch)
{
    return world->marks.items[pair->a].is_dynamic ? sn_vec3_negate(patch->normal) : patch->normal;
}

static bool find_face(const sn_world *world, const sn_pair *pair, const sn_patch *patch, sn_vec3 origin,
                      sn_vec3 outward, float least, sn_floor *floor)
{
    int side = world->marks.items[pair->a].is_dynamic;
    const sn_body *ground = &world->bodies.items[side ? pair->b : pair->a];
    sn_transform pose = {sn_vec3_sub(ground->position, origin), ground->rotation};
    if (ground->type == SN_BODY_DYNAMIC || patch->source.parts[side] >= (uint32_t)ground->shape->part_count ||
        !sn_find_floor(ground->shape, pose, patch->source.parts[side], outward, least, floor))
        return false;
    floor->depth = sn_maxf(-sn_patch_separation(patch), 0);
    floor->time = patch->source.is_missed ? INFINITY : patch->source.time;
    return true;
}

bool sn_find_patch_floor(const sn_world *world, const sn_pair *pair, const sn_patch *patch, sn_vec3 origin,
                         sn_floor *floor)
{
    return find_face(world, pair, patch, origin, outward_normal(world, pair, patch), SN_FACING, floor);
}

// Where the patch is, from the origin of the pair's first body.
static sn_vec3 place_of(const sn_world *world, const sn_pair *pair, const sn_patch *patch)
{
    const sn_body *a = &world->bodies.items[pair->a], *b = &world->bodies.items[pair->b];
    int nearest = 0;
    for (int i = 1; i < patch->point_count; i++)
        nearest = patch->points[i].separation < patch->points[nearest].separation ? i : nearest;
    sn_vec3 anchor = patch->points[nearest].anchor;
    float gap = patch->source.time > 0 || patch->source.is_missed ? 0 : patch->points[nearest].separation;
    sn_vec3 point = a->type == SN_BODY_DYNAMIC
                        ? sn_vec3_add(b->center, sn_vec3_add(anchor, patch->center_offset))
                        : sn_vec3_add(a->center, anchor);
    return sn_vec3_add_scaled(sn_vec3_sub(point, a->position), outward_normal(world, pair, patch), -gap / 2);
}

// Whether some ground near the mover has a face in the floor's plane, just beyond the edge that a patch is
// on.
static bool goes_on(const sn_world *world, const sn_pair *pair, uint32_t mover, const sn_patch *patch,
                    sn_floor *floor)
{
    float step = sn_flush_step(world->bodies.items[mover].shape);
    sn_vec3 up = floor->normal, outward = outward_normal(world, pair, patch),
            edge = place_of(world, pair, patch);
    sn_vec3 beyond = sn_vec3_add_scaled(edge, sn_vec3_normalize(sn_vec3_reject(outward, up)), 2 * step);
    beyond = sn_vec3_add_scaled(beyond, up, sn_vec3_dot(sn_vec3_sub(floor->middle, beyond), up));
    sn_vec3 origin = sn_vec3_add(world->bodies.items[pair->a].position, sn_vec3_add_scaled(beyond, up, step));
    SN_FOR_EACH (end, &world->pair_graph, mover) {
        uint32_t index = sn_graph_other(&world->pair_graph, end);
        const sn_body *other = &world->bodies.items[index];
        const sn_pair *beside = sn_pair_at_link(world, end / 2);
        sn_shape_hit hit;
        if (world->marks.items[index].is_dynamic || (beside->flags & (SN_PAIR_SENSOR | SN_PAIR_PASSING)) ||
            (beside == pair && other->shape->type != SN_SHAPE_COMPOUND) ||
            !sn_shape_raycast(other->shape, sn_pose_of(other), (sn_ray){origin, sn_vec3_negate(up), 2 * step},
                              &hit) ||
            sn_vec3_dot(hit.normal, up) < FLUSH)
            continue;
        floor->normal = hit.normal;
        floor->middle = beyond;
        floor->depth /= sn_vec3_dot(outward, up);
        floor->is_firm = floor->is_seen = true;
        return true;
    }
    return false;
}

// A corner that comes down beside a seam may have a face contact with neither piece. So the ground beyond the
// edge is looked at, for each of the two faces that meet there.
static bool see_floor(const sn_world *world, const sn_pair *pair, uint32_t mover, const sn_patch *patch,
                      sn_floor *floor)
{
    sn_vec3 outward = outward_normal(world, pair, patch), origin = world->bodies.items[pair->a].position;
    if (!find_face(world, pair, patch, origin, outward, SN_LEANING, floor) ||
        sn_vec3_distance_squared(floor->normal, outward) < SAME_FACE)
        return false;
    sn_vec3 across = sn_vec3_normalize(sn_vec3_reject(outward, floor->normal));
    if (goes_on(world, pair, mover, patch, floor))
        return true;
    // A triangle has only the one face. The other is taken to be square to it.
    if (!find_face(world, pair, patch, origin, across, SN_FACING, floor)) {
        floor->normal = across;
        floor->middle = place_of(world, pair, patch);
    }
    return sn_vec3_dot(floor->normal, outward) > SN_LEANING && goes_on(world, pair, mover, patch, floor);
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

// Many flush tiles make one floor, which is firm even if the contacts are all beside the seams. Returns the
// new count.
static int add_floor(sn_floor *floors, int count, sn_floor floor)
{
    for (sn_floor *at = floors; at < floors + count; at++) {
        if (sn_vec3_distance_squared(at->normal, floor.normal) < SN_SAME_DIRECTION &&
            fabsf(sn_vec3_dot(sn_vec3_sub(at->middle, floor.middle), floor.normal)) < SAME_LEVEL) {
            at->depth = sn_maxf(floor.depth, at->depth);
            at->time = sn_minf(floor.time, at->time);
            at->is_seen |= floor.is_seen;
            at->is_firm = true;
            return count;
        }
    }
    if (count < SN_MAX_FLOORS)
        floors[count++] = floor;
    return count;
}

// Sets *is_any if there is other ground near the mover at all.
static int list_floors_beside(const sn_world *world, const sn_pair *pair, uint32_t mover, sn_floor *floors,
                              bool *is_any)
{
    uint32_t ground = pair->a + pair->b - mover;
    int count = 0;
    SN_FOR_EACH (end, &world->pair_graph, mover) {
        uint32_t other = sn_graph_other(&world->pair_graph, end);
        if (other == ground || world->marks.items[other].is_dynamic)
            continue;
        const sn_pair *beside = sn_pair_at_link(world, end / 2);
        if (beside->flags & SN_PAIR_PASSING)
            continue;
        *is_any = true;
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

int sn_find_other_floors(const sn_world *world, const sn_pair *pair, bool is_only_ground, sn_floor *floors)
{
    uint32_t mover = world->marks.items[pair->a].is_dynamic ? pair->a : pair->b;
    bool may_have_seams = world->bodies.items[pair->a + pair->b - mover].shape->type == SN_SHAPE_COMPOUND;
    int count = is_only_ground ? 0 : list_floors_beside(world, pair, mover, floors, &may_have_seams);
    for (uint32_t at = pair->patch; may_have_seams && at != SN_NONE; at = world->patches.items[at].next) {
        sn_floor floor;
        if (see_floor(world, pair, mover, &world->patches.items[at], &floor))
            count = add_floor(floors, count, floor);
    }
    return count;
}
