#include "character/balance/anatomy.h"
#include "character/ragdoll/bodies.h"
#include "character/ragdoll/tissue.h"
#include "character/rig/hulls.h"
#include "character/rig/proportions.h"

static const float PERSON_LEG = 0.85f;     // metres from hip to ankle
static const float SHIN_CLEARANCE = 0.05f; // of a leg's length
static const float TOE_SHARE = 0.22f;      // of a foot's length: it rolls over its ball, and toes bear little

static bool find_chain(const sn_ragdoll *ragdoll, const int joints[3], sn_chain *chain)
{
    const sn_rig *rig = ragdoll->rig;
    int upper = sn_rig_find_limb(rig, joints[0]), lower = sn_rig_find_limb(rig, joints[1]);
    int end = sn_rig_find_limb(rig, joints[2]);
    if (upper <= 0 || lower <= 0 || end <= 0 || rig->limbs[lower].parent != upper ||
        rig->limbs[end].parent != lower || !rig->limbs[lower].is_hinge)
        return false;
    const sn_limb *limbs = ragdoll->limbs;
    *chain = (sn_chain){upper, lower, end,
                        sn_vec3_distance(limbs[upper].frame.position, limbs[lower].parent_frame.position) +
                            sn_vec3_distance(limbs[lower].frame.position, limbs[end].parent_frame.position)};
    return chain->length > 0;
}

// A limb's body in the rest pose, in model space and unscaled.
static sn_transform rest_of(const sn_rig *rig, int limb)
{
    return sn_transform_mul(rig->model->joint_rests[rig->limbs[limb].joint], rig->limbs[limb].center);
}

// The box round the foot's shape in the rest pose, where it stands flat.
static sn_sole measure_sole(const sn_ragdoll *ragdoll, const sn_figure *figure, int foot, sn_quat facing)
{
    const sn_rig_limb *plan = &ragdoll->rig->limbs[foot];
    sn_quat axes = sn_quat_relative(rest_of(ragdoll->rig, foot).rotation, facing);
    sn_aabb box = SN_AABB_EMPTY;
    const sn_vec3 ways[] = {{1, 0, 0}, {-1, 0, 0}, {0, -1, 0}, {0, 0, 1}, {0, 0, -1}};
    for (int i = 0; i < 5; i++) {
        sn_vec3 point = sn_limb_support(plan, sn_quat_rotate(axes, ways[i]));
        box = sn_aabb_include(box, sn_quat_unrotate(axes, sn_vec3_scale(point, figure->scale)));
    }
    float toes = TOE_SHARE * sn_aabb_size(box).z;
    box.max.z -= toes;
    sn_vec3 middle = sn_aabb_center(box), size = sn_aabb_size(box);
    float floor = (figure->model->bounds.min.y - rest_of(ragdoll->rig, foot).position.y) * figure->scale;
    middle.y = fabsf(floor - box.min.y) < 0.02f * figure->height ? floor : box.min.y;
    sn_transform frame = {sn_quat_rotate(axes, middle), axes};
    return (sn_sole){frame, 0.5f * size.x, 0.5f * size.z,
                     sn_transform_unpoint(frame, ragdoll->limbs[foot].frame.position), toes};
}

void sn_stiffen_toes(sn_sole *sole)
{
    sole->frame.position = sn_transform_point(sole->frame, sn_v3(0, 0, 0.5f * sole->toes));
    sole->half_length += 0.5f * sole->toes;
    sole->ankle.z -= 0.5f * sole->toes;
    sole->toes = 0;
}

static void find_humanoid(const sn_ragdoll *ragdoll, const sn_figure *figure, sn_anatomy *anatomy)
{
    const sn_humanoid *body = &figure->model->humanoid;
    anatomy->chest = sn_rig_limb_of(ragdoll->rig, body->chest);
    anatomy->head = sn_maxi(sn_rig_find_limb(ragdoll->rig, body->head), 0);
    anatomy->has_legs = anatomy->has_arms = true;
    for (int side = 0; side < 2; side++) {
        const sn_humanoid_leg *leg = &body->legs[side];
        const sn_humanoid_arm *arm = &body->arms[side];
        anatomy->has_legs &=
            find_chain(ragdoll, (int[]){leg->thigh, leg->shin, leg->foot}, &anatomy->legs[side]) &&
            ragdoll->rig->limbs[anatomy->legs[side].upper].parent == 0;
        anatomy->has_arms &=
            find_chain(ragdoll, (int[]){arm->upper_arm, arm->forearm, arm->hand}, &anatomy->arms[side]);
    }
    for (int side = 0; side < 2 && anatomy->has_legs; side++)
        anatomy->soles[side] = measure_sole(ragdoll, figure, anatomy->legs[side].end, anatomy->facing);
}

sn_anatomy sn_measure_anatomy(const sn_ragdoll *ragdoll, const sn_figure *figure)
{
    const sn_rig *rig = ragdoll->rig;
    sn_anatomy anatomy = {.facing = sn_facing_rotation(figure->model)};
    if (figure->model->humanoid.found)
        find_humanoid(ragdoll, figure, &anatomy);
    sn_leg_def legs[SN_MAX_LEGS];
    for (int i = sn_find_legs(figure->model, legs) - 1; i >= 0; i--) {
        anatomy.leg_limbs |= sn_rig_limbs_under(rig, legs[i].thigh) & ~(uint64_t)1;
        anatomy.foot_limbs |= (uint64_t)1 << sn_rig_limb_of(rig, legs[i].foot);
    }
    anatomy.leg_limbs |= anatomy.foot_limbs & ~(uint64_t)1;
    anatomy.trunk_inertia = ragdoll->limbs[0].inertia;
    for (int i = 0; i < ragdoll->count; i++) {
        anatomy.mass += ragdoll->limbs[i].mass;
        anatomy.height += ragdoll->limbs[i].mass * (rest_of(rig, i).position.y - figure->model->bounds.min.y);
        if (anatomy.has_legs && (i == anatomy.legs[0].upper || i == anatomy.legs[1].upper))
            anatomy.trunk_inertia -= 1.15f * ragdoll->limbs[i].inertia;
    }
    anatomy.trunk_inertia = sn_maxf(anatomy.trunk_inertia, 0.2f * ragdoll->limbs[0].inertia);
    anatomy.height = sn_maxf(anatomy.height * figure->scale / anatomy.mass, 0.1f * figure->height);
    anatomy.leg_length =
        anatomy.has_legs ? 0.5f * (anatomy.legs[0].length + anatomy.legs[1].length) : anatomy.height;
    anatomy.tempo = sqrtf(anatomy.leg_length / PERSON_LEG);
    return anatomy;
}

// A wedge from the sole up to the ankle.
static sn_shape *create_shoe(const sn_sole *sole, sn_heap *heap)
{
    float top = sn_maxf(sole->ankle.y, sole->half_width);
    sn_vec3 corners[8];
    for (int i = 0; i < 8; i++) {
        float along = i & 2 ? 1 : -1, height = i & 4 ? (along > 0 ? 0.5f : 1) * top : 0;
        corners[i] = sn_transform_point(sole->frame, sn_v3(i & 1 ? sole->half_width : -sole->half_width,
                                                           height, along * sole->half_length));
    }
    return sn_shape_create_hull(heap, corners, 8, NULL);
}

// NULL unless the shin reaches so low that it would take the weight, as it does where an ankle is on the
// floor.
static sn_shape *create_short_shin(const sn_ragdoll *ragdoll, sn_heap *heap, const sn_figure *figure,
                                   const sn_chain *leg, const sn_sole *sole)
{
    const sn_rig_limb *plan = &ragdoll->rig->limbs[leg->lower];
    sn_vec3 ankle = ragdoll->limbs[leg->end].parent_frame.position;
    float room = fabsf(ankle.y) + sole->ankle.y - SHIN_CLEARANCE * leg->length;
    if (fabsf(sn_limb_support(plan, sn_v3(0, copysignf(1, ankle.y), 0)).y) * figure->scale <= room ||
        room <= 0)
        return NULL;
    return sn_shape_create_capsule(heap, sn_minf(plan->radius * figure->scale, room), 2 * room, NULL);
}

void sn_fit_soles(const sn_anatomy *anatomy, const sn_ragdoll *ragdoll, const sn_environment *env,
                  const sn_figure *figure)
{
    sn_heap_open_reserve(env->heap);
    for (int side = 0; side < 2 && anatomy->has_legs; side++) {
        const sn_chain *leg = &anatomy->legs[side];
        const sn_sole *sole = &anatomy->soles[side];
        sn_reshape_limb(&ragdoll->limbs[leg->end], env, create_shoe(sole, env->heap), SN_SOLE_FRICTION);
        sn_reshape_limb(&ragdoll->limbs[leg->lower], env,
                        create_short_shin(ragdoll, env->heap, figure, leg, sole), SN_SKIN_FRICTION);
    }
    sn_heap_close_reserve(env->heap);
}

void sn_remove_soles(const sn_anatomy *anatomy, const sn_ragdoll *ragdoll, const sn_environment *env,
                     const sn_figure *figure)
{
    for (int side = 0; side < 2 && anatomy->has_legs; side++) {
        sn_restore_limb(ragdoll, env, figure, anatomy->legs[side].end);
        sn_restore_limb(ragdoll, env, figure, anatomy->legs[side].lower);
    }
}
