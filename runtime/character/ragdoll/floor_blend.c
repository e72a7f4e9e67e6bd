// Blending each joint along its own shortest arc would swing the legs through the floor when a body on its
// side rolls over. So the directions of arms, legs and head are interpolated in model space instead.
#include "character/ragdoll/floor_blend.h"
#include "character/common/poses.h"
#include "character/rig/overlaps.h"
#include "model/outline.h"

enum { PASSES = 3 };

static const float MAX_SWING = 0.4f;   // radians in a pass
static const float DETOUR_RISE = 0.3f; // the upward slope of a detour

float sn_limb_clearance(const sn_rig *rig, int index, const sn_pose *pose, sn_floor floor)
{
    float lowest = INFINITY;
    for (int joint = 0; joint < rig->model->joint_count; joint++)
        if (rig->carriers[joint] == index)
            lowest = sn_minf(lowest, sn_lowest_skin(rig->model, joint, pose, floor.normal));
    if (lowest == INFINITY && rig->model->mesh_count == 0) {
        sn_segment core = sn_limb_segment(&rig->limbs[index], pose);
        lowest = sn_minf(sn_vec3_dot(core.a, floor.normal), sn_vec3_dot(core.b, floor.normal)) -
                 rig->limbs[index].radius;
    }
    return lowest - floor.height;
}

float sn_floor_clearance(const sn_rig *rig, const sn_pose *pose, sn_floor floor)
{
    float clearance = INFINITY;
    for (int i = 0; i < rig->limb_count; i++)
        clearance = sn_minf(clearance, sn_limb_clearance(rig, i, pose, floor));
    return isfinite(clearance) ? clearance : 0;
}

static sn_transform parent_joint(const sn_rig *rig, const sn_pose *pose, int limb)
{
    return sn_placed_joint(SN_TRANSFORM_IDENTITY, 1, pose, rig->limbs[rig->limbs[limb].parent].joint);
}

static sn_vec3 socket_of(const sn_rig *rig, const sn_pose *pose, int limb)
{
    return sn_transform_unpoint(parent_joint(rig, pose, limb),
                                sn_pose_position(pose, rig->limbs[limb].joint));
}

// From a limb's joint to its middle.
static sn_vec3 direction_of(const sn_rig_limb *limb, const sn_pose *pose)
{
    return sn_vec3_normalize(sn_quat_rotate(sn_pose_rotation(pose, limb->joint), limb->center.position));
}

// Interpolates two directions. The more opposed they are, the more the path bends towards `detour`, a
// direction along the floor. The detour is chosen once, since a moving target would flip it from side to
// side.
static sn_vec3 sweep(sn_vec3 from, sn_vec3 to, float weight, sn_vec3 up, sn_vec3 *detour)
{
    if (sn_vec3_equal(*detour, SN_VEC3_ZERO)) {
        sn_vec3 between = sn_vec3_add(sn_vec3_normalize(sn_vec3_reject(from, up)),
                                      sn_vec3_normalize(sn_vec3_reject(to, up)));
        *detour = sn_vec3_normalize_or(between, sn_vec3_perpendicular(up));
    }
    float cosine = sn_vec3_dot(from, to);
    sn_vec3 middle = sn_vec3_add_scaled(sn_vec3_add(from, to), *detour, 2 * sn_maxf(-cosine, 0));
    middle = sn_vec3_normalize(sn_vec3_add_scaled(middle, up, DETOUR_RISE * (1 - cosine)));
    return sn_vec3_lerp(sn_vec3_normalize(sn_vec3_lerp(from, middle, weight)),
                        sn_vec3_normalize(sn_vec3_lerp(middle, to, weight)), weight);
}

// A limb that points straight down is left to bear the body.
static void swing_up(const sn_rig *rig, int index, sn_pose *pose, sn_floor floor)
{
    const sn_rig_limb *limb = &rig->limbs[index];
    float angle = sn_minf(-sn_limb_clearance(rig, index, pose, floor) / limb->length, MAX_SWING);
    if (angle > 0)
        sn_pose_rotate(pose, limb->joint,
                       sn_quat_from_rotation_vector(
                           sn_vec3_scale(sn_vec3_cross(direction_of(limb, pose), floor.normal), angle)));
}

void sn_blend_above_floor(const sn_rig *rig, sn_pose *pose, const sn_pose *other, float weight,
                          sn_floor floor, sn_vec3 *detours)
{
    sn_vec3 sockets[SN_MAX_LIMBS], directions[SN_MAX_LIMBS];
    for (int i = 1; i < rig->limb_count; i++) {
        directions[i] = sweep(direction_of(&rig->limbs[i], pose), direction_of(&rig->limbs[i], other), weight,
                              floor.normal, &detours[i]);
        sockets[i] = sn_vec3_lerp(socket_of(rig, pose, i), socket_of(rig, other, i), weight);
    }
    sn_pose_blend(pose, pose, other, weight, NULL);
    sn_pose_update(pose);
    for (int i = 1; i < rig->limb_count; i++) {
        const sn_rig_limb *limb = &rig->limbs[i];
        if (limb->detached)
            sn_pose_set_position(pose, limb->joint,
                                 sn_transform_point(parent_joint(rig, pose, i), sockets[i]));
        if (i != rig->chest && sn_limb_is_trunk(rig, i))
            continue;
        sn_pose_rotate(pose, limb->joint, sn_quat_between(direction_of(limb, pose), directions[i]));
        for (int pass = 0; pass < PASSES; pass++)
            swing_up(rig, i, pose, floor);
    }
}

void sn_rest_on_floor(const sn_rig *rig, sn_pose *pose, sn_floor floor, float most_clearance)
{
    float clearance = sn_floor_clearance(rig, pose, floor);
    float lift = sn_clampf(clearance, 0, most_clearance) - clearance;
    if (lift == 0)
        return;
    sn_shift_roots(pose, sn_vec3_scale(floor.normal, lift));
    sn_pose_update(pose);
}
