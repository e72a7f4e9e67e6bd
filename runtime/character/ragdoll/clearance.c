// A limb is clear if rays reach along the skeleton to both ends of its core: from there the solver pushes it
// the right way. One that is not gets the smallest turn of a joint above it, within that joint's limits, or
// the smallest shift of the whole body, that clears it. So the joints stay closed, and no energy is added.
#include "character/ragdoll/clearance.h"

#include "character/controller/surroundings.h"
#include "character/ragdoll/bodies.h"

enum { TURN_RINGS = 16, SHIFT_RINGS = 48, SWING_AXES = 12 };

static const float MAX_TURN = 2.6f;          // radians
static const float SHIFT_PER_RADIAN = 0.05f; // of the height: the shift that is as hard to see as that turn
static const float CORE_MARGIN = 0.25f;      // of a limb's radius
static const float LIMB_REACH = 0.2f;        // of the height: from the middle of a limb to its end

typedef struct limb_places {
    sn_transform of[SN_MAX_LIMBS];
} limb_places;

typedef struct clearing {
    const sn_ragdoll *ragdoll;
    const sn_figure *figure;
    uint64_t freed;
    uint64_t cleared; // limbs that must stay clear
    uint64_t rooted;  // limbs whose joints must be clear, with room for the limb to turn
    sn_vec3 inside;
    limb_places places;
    sn_surroundings around;
} clearing;

static bool is_cut(const clearing *task, sn_vec3 from, sn_vec3 to, float beyond, sn_surface *hit)
{
    float length = sn_vec3_distance(from, to);
    sn_ray ray = {from, sn_vec3_normalize(sn_vec3_sub(to, from)), length + beyond};
    return length > 1e-6f && sn_surroundings_raycast(&task->around, SN_NEAR_LEVEL, ray, hit);
}

static sn_vec3 joint_of(const clearing *task, const limb_places *places, int index)
{
    return sn_transform_point(places->of[index], task->ragdoll->limbs[index].frame.position);
}

// Whether the level is between a limb's joint, or what is within `margin` beyond, and its parent.
static bool is_uprooted(const clearing *task, const limb_places *places, int index, float margin,
                        sn_surface *hit)
{
    return index > 0 && is_cut(task, places->of[task->ragdoll->rig->limbs[index].parent].position,
                               joint_of(task, places, index), margin, hit);
}

// Whether the level is between a limb's middle, or what is within `margin` beyond, and its parent.
static bool is_cut_off(const clearing *task, const limb_places *places, int index, float margin,
                       sn_surface *hit)
{
    sn_vec3 joint = index > 0 ? joint_of(task, places, index) : task->inside;
    return is_uprooted(task, places, index, 0, hit) ||
           is_cut(task, joint, places->of[index].position, margin, hit);
}

static bool is_buried(const clearing *task, const limb_places *places, int index, sn_surface *hit)
{
    const sn_rig_limb *plan = &task->ragdoll->rig->limbs[index];
    sn_transform place = places->of[index];
    float scale = task->figure->scale, margin = CORE_MARGIN * plan->radius * scale;
    float half = sn_maxf(0.5f * plan->length - plan->radius, 0) * scale + margin;
    return is_cut_off(task, places, index, margin, hit) ||
           is_cut(task, place.position, sn_transform_point(place, sn_v3(0, half, 0)), 0, hit) ||
           is_cut(task, place.position, sn_transform_point(place, sn_v3(0, -half, 0)), 0, hit);
}

static sn_quat parent_frame_of(const clearing *task, const limb_places *places, int index)
{
    return sn_quat_mul(places->of[task->ragdoll->rig->limbs[index].parent].rotation,
                       task->ragdoll->limbs[index].parent_frame.rotation);
}

// The radians by which a joint is beyond its limits.
static float strain(const clearing *task, const limb_places *places, int index)
{
    const sn_limb *limb = &task->ragdoll->limbs[index];
    sn_quat aim = sn_quat_relative(parent_frame_of(task, places, index),
                                   sn_quat_mul(places->of[index].rotation, limb->frame.rotation));
    float twist = sn_quat_twist_angle(aim, SN_VEC3_Z);
    float swing = task->ragdoll->rig->limbs[index].is_hinge ? 0 : sn_acosf(sn_quat_rotate(aim, SN_VEC3_Z).z);
    return sn_maxf(swing - limb->swing, 0) + sn_maxf(sn_maxf(limb->lower - twist, twist - limb->upper), 0);
}

// Moves the limb `top` and all below it, if that leaves the cleared limbs clear.
static bool try_motion(clearing *task, int top, sn_vec3 pivot, sn_transform motion)
{
    const sn_rig *rig = task->ragdoll->rig;
    limb_places moved = task->places;
    uint64_t below = (uint64_t)1 << top;
    for (int i = top; i < rig->limb_count; i++) {
        if (i > top && !(below >> rig->limbs[i].parent & 1))
            continue;
        below |= (uint64_t)1 << i;
        sn_vec3 offset = sn_transform_point(motion, sn_vec3_sub(moved.of[i].position, pivot));
        moved.of[i] = (sn_transform){sn_vec3_add(pivot, offset),
                                     sn_quat_normalize(sn_quat_mul(motion.rotation, moved.of[i].rotation))};
    }
    if (top > 0 && strain(task, &moved, top) > strain(task, &task->places, top) + 1e-3f)
        return false;
    sn_surface hit;
    for (int i = rig->limb_count - 1; i >= top; i--)
        if ((((below & task->cleared) >> i & 1) && is_buried(task, &moved, i, &hit)) ||
            ((task->rooted >> i & 1) &&
             is_uprooted(task, &moved, i, rig->limbs[i].radius * task->figure->scale, &hit)))
            return false;
    task->places = moved;
    return true;
}

static bool try_turns(clearing *task, int index, float angle)
{
    const sn_limb *limb = &task->ragdoll->limbs[index];
    bool is_hinge = task->ragdoll->rig->limbs[index].is_hinge;
    sn_quat frame = sn_quat_mul(task->places.of[index].rotation, limb->frame.rotation);
    for (int way = 0; way < (is_hinge ? 2 : SWING_AXES); way++) {
        float around = 2 * SN_PI * (float)way / SWING_AXES;
        sn_vec3 axis = is_hinge ? sn_v3(0, 0, way ? -1 : 1) : sn_v3(sn_cosf(around), sn_sinf(around), 0);
        sn_transform turn = {SN_VEC3_ZERO, sn_quat_axis_angle(sn_quat_rotate(frame, axis), angle)};
        if (try_motion(task, index, joint_of(task, &task->places, index), turn))
            return true;
    }
    return false;
}

// `outwards` is the normal of what it is in. False if it finds no way.
static bool draw_clear(clearing *task, int index, sn_vec3 outwards)
{
    const sn_rig *rig = task->ragdoll->rig;
    for (int ring = 1; ring <= SHIFT_RINGS; ring++) {
        float angle = MAX_TURN * (float)(ring * ring) / (TURN_RINGS * TURN_RINGS);
        for (int above = index; ring <= TURN_RINGS && above > 0 && (task->freed >> above & 1);
             above = rig->limbs[above].parent)
            if (try_turns(task, above, angle))
                return true;
        sn_vec3 shift = sn_vec3_scale(outwards, angle * SHIFT_PER_RADIAN * task->figure->height);
        if ((task->freed & 1) && try_motion(task, 0, SN_VEC3_ZERO, (sn_transform){shift, SN_QUAT_IDENTITY}))
            return true;
    }
    return false;
}

// When no one turn clears a limb, a joint above it brings its root out first.
static bool draw_clear_by_root(clearing *task, int index, sn_vec3 outwards)
{
    uint64_t bit = (uint64_t)1 << index;
    task->cleared &= ~bit;
    task->rooted = bit;
    bool is_rooted = draw_clear(task, task->ragdoll->rig->limbs[index].parent, outwards);
    task->cleared |= bit;
    task->rooted = 0;
    return is_rooted && draw_clear(task, index, outwards);
}

// Finds the limbs, and the level within `reach` of them.
static void look_around(clearing *task, const sn_environment *env, float reach)
{
    const sn_ragdoll *ragdoll = task->ragdoll;
    sn_aabb bounds = {task->inside, task->inside};
    for (int i = 0; i < ragdoll->count; i++) {
        task->places.of[i] = sn_body_transform(env->world, ragdoll->limbs[i].body);
        bounds = sn_aabb_include(bounds, task->places.of[i].position);
    }
    sn_surroundings_gather(&task->around, env->world,
                           &(sn_surroundings_query){sn_aabb_grow(bounds, reach), ragdoll->limbs[0].body,
                                                    sn_capsule_owner(task->figure->identity.character)});
    // What a contact filter may let through, such as a one-way platform, is no wall.
    for (int i = task->around.count - 1; i >= 0; i--)
        if (task->around.neighbours[i].wants & SN_WANT_FILTER)
            sn_surroundings_remove(&task->around, i);
}

void sn_draw_limbs_clear(const sn_ragdoll *ragdoll, const sn_environment *env, const sn_figure *figure,
                         uint64_t freed, sn_vec3 inside)
{
    clearing task = {ragdoll, figure, freed, .inside = inside};
    look_around(&task, env, figure->height);
    const limb_places posed = task.places;
    for (int i = 0; i < ragdoll->count; i++) {
        uint64_t bit = freed & (uint64_t)1 << i;
        sn_surface hit;
        task.cleared |= bit;
        if (bit && is_buried(&task, &task.places, i, &hit) && !draw_clear(&task, i, hit.normal) &&
            !(i > 0 && draw_clear_by_root(&task, i, hit.normal)))
            task.cleared &= ~bit;
    }
    for (int i = 0; i < ragdoll->count; i++)
        if ((freed >> i & 1) && (!sn_vec3_equal(task.places.of[i].position, posed.of[i].position) ||
                                 task.places.of[i].rotation.w != posed.of[i].rotation.w))
            SN_ON_BODY(env, ragdoll->limbs[i].body,
                       sn_body_teleport(env->world, ragdoll->limbs[i].body, task.places.of[i], sn_refusal));
}

// A limb is let go once its middle is cut off, and collides again only when all of its core is clear.
static uint64_t find_buried(const sn_ragdoll *ragdoll, const sn_environment *env, const sn_figure *figure,
                            sn_vec3 inside)
{
    clearing task = {ragdoll, figure, .inside = inside};
    look_around(&task, env, LIMB_REACH * figure->height);
    uint64_t buried = 0;
    for (int i = 0; i < ragdoll->count; i++) {
        sn_surface hit;
        if (i > 0 && (buried >> ragdoll->rig->limbs[i].parent & 1))
            buried |= (uint64_t)1 << i;
        else if (ragdoll->buried >> i & 1)
            buried |= (uint64_t)is_buried(&task, &task.places, i, &hit) << i;
        else
            buried |= (uint64_t)is_cut_off(&task, &task.places, i, 0, &hit) << i;
    }
    return buried;
}

void sn_release_buried_limbs(sn_ragdoll *ragdoll, const sn_environment *env, const sn_figure *figure,
                             sn_vec3 inside)
{
    uint64_t carried = sn_ragdoll_is_whole(ragdoll) ? 0 : ragdoll->free & ~ragdoll->lent;
    uint64_t buried = carried ? carried & find_buried(ragdoll, env, figure, inside) : 0;
    for (uint64_t changed = buried ^ ragdoll->buried; changed; changed &= changed - 1) {
        int i = __builtin_ctzll(changed);
        sn_body_def def = sn_body_describe(env->world, ragdoll->limbs[i].body);
        def.contacts = buried >> i & 1 ? SN_CONTACTS_DYNAMIC : SN_CONTACTS_ALL;
        sn_change_body(env, ragdoll->limbs[i].body, &def);
    }
    ragdoll->buried = buried;
}
