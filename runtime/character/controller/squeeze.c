// Once a body is deep in the capsule, the shortest way out may be on its far side. So a crusher is not pushed
// out of: it is left out of the mover's surroundings, and the side that it came from is remembered.
#include "character/controller/squeeze.h"

#include "character/common/upright.h"
#include "character/controller/half_spaces.h"

static bool overlaps(const sn_mover *mover, const sn_neighbour *neighbour, sn_surface *deepest)
{
    return sn_neighbour_surfaces(neighbour, mover->shape->capsule,
                                 sn_mover_center(mover->shape, mover->position), 0, deepest, 1) &&
           deepest->distance < -sn_mover_tolerance(mover);
}

void sn_skip_crushers(const sn_squeeze *squeeze, sn_surroundings *around)
{
    for (int i = 0; i < squeeze->count; i++)
        sn_surroundings_skip(around, squeeze->crushers[i].body);
}

// A crusher lets go once it is clear of the capsule at both ends of the tick.
static void release_crushers(sn_squeeze *squeeze, const sn_mover *mover)
{
    int kept = 0;
    for (int i = 0; i < squeeze->count; i++) {
        const sn_neighbour *neighbour = sn_surroundings_find(mover->around, squeeze->crushers[i].body);
        if (!neighbour)
            continue;
        sn_neighbour at_start = *neighbour;
        at_start.transform = sn_body_transform(mover->around->world, neighbour->body);
        sn_surface deepest;
        if (overlaps(mover, neighbour, &deepest) || overlaps(mover, &at_start, &deepest))
            squeeze->crushers[kept++] = squeeze->crushers[i];
    }
    squeeze->is_held &= kept == squeeze->count;
    squeeze->count = kept;
}

// Adds the deepest kinematic body, other than `except`, to the crushers. False if there is none.
static bool add_crusher(sn_squeeze *squeeze, const sn_mover *mover, sn_body_id except, sn_surface *found)
{
    sn_surface deepest = {0}, surface;
    for (int i = 0; i < mover->around->count; i++) {
        const sn_neighbour *neighbour = &mover->around->neighbours[i];
        if (neighbour->type == SN_BODY_KINEMATIC && !sn_handle_equal(neighbour->body.handle, except.handle) &&
            overlaps(mover, neighbour, &surface) && surface.distance < deepest.distance)
            deepest = surface;
    }
    if (!deepest.on || squeeze->count == SN_MAX_CRUSHERS)
        return false;
    squeeze->crushers[squeeze->count++] = (sn_crusher){deepest.on->body, deepest.point, deepest.normal};
    *found = deepest;
    return true;
}

// Pushes it clear of the level, unless that would take it deeper into a crusher.
static bool give_way(const sn_squeeze *squeeze, sn_mover *mover)
{
    sn_mover moved = *mover;
    if (!sn_mover_give_way(&moved))
        return false;
    sn_vec3 push = sn_vec3_sub(moved.position, mover->position);
    for (int i = 0; i < squeeze->count; i++)
        if (sn_vec3_dot(push, squeeze->crushers[i].normal) < -0.1f * sn_vec3_length(push))
            return false;
    *mover = moved;
    return true;
}

static void yield_once(sn_squeeze *squeeze, sn_mover *mover, sn_surroundings *around, sn_vec3 carried)
{
    const sn_body_id none = {SN_HANDLE_NULL};
    sn_vec3 before = mover->position;
    mover->position = sn_vec3_add(before, carried);
    while (!give_way(squeeze, mover)) {
        sn_surface deepest;
        if (!add_crusher(squeeze, mover, mover->footing.body, &deepest)) {
            mover->position = before;
            squeeze->is_held = add_crusher(squeeze, mover, none, &deepest);
            return;
        }
        sn_skip_crushers(squeeze, around);
        squeeze->is_held = deepest.normal.y >= mover->shape->min_ground_y;
        if (squeeze->is_held) {
            mover->position = before;
            return;
        }
        // It still takes what room there is.
        sn_mover_move(mover,
                      sn_squeezed_move(squeeze, sn_vec3_scale(sn_flat(deepest.normal), -deepest.distance)));
    }
}

// The farthest that any point of a kinematic body near the capsule moves in this tick.
static float motion_near(const sn_mover *mover, const sn_neighbour *neighbour)
{
    sn_transform from = sn_body_transform(mover->around->world, neighbour->body), to = neighbour->transform;
    sn_vec3 center = sn_mover_center(mover->shape, mover->position);
    float turn = 2 * sn_vec3_length(sn_quat_vector(sn_quat_relative(from.rotation, to.rotation)));
    return sn_vec3_distance(center, sn_transform_point(to, sn_transform_unpoint(from, center))) +
           0.5f * mover->shape->height * turn;
}

float sn_level_motion(const sn_mover *mover)
{
    const sn_surroundings *around = mover->around;
    float fastest = 0;
    for (const sn_neighbour *other = around->neighbours; other < around->neighbours + around->count; other++)
        if (other->type == SN_BODY_KINEMATIC &&
            !sn_handle_equal(other->body.handle, mover->footing.body.handle))
            fastest = sn_maxf(fastest, motion_near(mover, other));
    return fastest;
}

static bool may_be_pushed(const sn_mover *mover, bool is_carried)
{
    const sn_surroundings *around = mover->around;
    for (const sn_neighbour *other = around->neighbours; other < around->neighbours + around->count; other++)
        if ((other->type == SN_BODY_KINEMATIC || (other->type == SN_BODY_STATIC && is_carried)) &&
            !sn_handle_equal(other->body.handle, mover->footing.body.handle))
            return true;
    return false;
}

static void place_kinematic_bodies(sn_surroundings *around, float dt, float share)
{
    for (sn_neighbour *other = around->neighbours; other < around->neighbours + around->count; other++) {
        if (other->type != SN_BODY_KINEMATIC)
            continue;
        other->transform = sn_body_predict(around->world, other->body, dt);
        if (share < 1)
            other->transform =
                sn_transform_lerp(sn_body_transform(around->world, other->body), other->transform, share);
        other->bounds = sn_shape_bounds(other->shape, other->transform);
    }
}

// Back onto the lift that holds it, if there is now room above, as after crouching.
static void climb_out(sn_mover *mover, const sn_neighbour *lift)
{
    const sn_mover_shape *shape = mover->shape;
    sn_transform now = {sn_mover_center(shape, mover->position), SN_QUAT_IDENTITY},
                 above = {sn_raised(now.position, shape->height), SN_QUAT_IDENTITY};
    sn_shape_hit hit;
    if (!sn_shape_cast(shape->capsule, above, sn_v3(0, -1, 0), shape->height, lift->shape, lift->transform,
                       &hit) ||
        hit.distance == 0)
        return;
    float rise = shape->height - hit.distance;
    const sn_surroundings *around = mover->around;
    for (const sn_neighbour *other = around->neighbours; other < around->neighbours + around->count; other++)
        if (sn_neighbour_is(other, SN_NEAR_LEVEL) &&
            sn_shape_cast(shape->capsule, now, SN_VEC3_Y, rise, other->shape, other->transform, &hit))
            return;
    mover->position.y += rise;
}

void sn_yield_to_level(sn_squeeze *squeeze, sn_mover *mover, sn_surroundings *around, sn_vec3 carried)
{
    release_crushers(squeeze, mover);
    if (squeeze->is_held) {
        sn_neighbour lift = *sn_surroundings_find(around, squeeze->crushers[0].body);
        sn_skip_crushers(squeeze, around);
        if (squeeze->count == 1)
            climb_out(mover, &lift);
        return;
    }
    sn_skip_crushers(squeeze, around);

    if (!may_be_pushed(mover, !sn_vec3_equal(carried, SN_VEC3_ZERO))) {
        mover->position = sn_vec3_add(mover->position, carried);
        return;
    }

    // The level moves in strides too, so that no surface gets past the capsule's axis unseen.
    int strides = sn_mover_strides(mover->shape, sn_level_motion(mover) + sn_vec3_length(carried));
    // A fast body may have reached the capsule before it was seen, so its place at the start is taken too.
    for (int i = strides > 1 ? 0 : 1; i <= strides && !squeeze->is_held; i++) {
        if (strides > 1)
            place_kinematic_bodies(around, around->dt, (float)i / (float)strides);
        yield_once(squeeze, mover, around, sn_vec3_scale(carried, i > 0 ? 1 / (float)strides : 0));
    }
}

sn_vec3 sn_squeezed_move(const sn_squeeze *squeeze, sn_vec3 move)
{
    if (squeeze->count == 0)
        return move;
    sn_half_space limits[SN_MAX_CRUSHERS];
    int count = 0;
    for (int i = 0; i < squeeze->count; i++) {
        sn_vec3 sideways = sn_flat(squeeze->crushers[i].normal);
        if (sn_vec3_length(sideways) < 0.1f)
            continue;
        sideways = sn_vec3_normalize(sideways);
        limits[count++] = (sn_half_space){sideways, -sn_vec3_dot(move, sideways)};
    }
    sn_vec3 change;
    return !squeeze->is_held && sn_nearest_in_half_spaces(limits, count, &change) ? sn_vec3_add(move, change)
                                                                                  : SN_VEC3_ZERO;
}
