#include "character/floor.h"

#include "character/internal.h"

enum { PASSES = 3 };

typedef struct low_point {
    sn_vec3 position;
    float depth;
} low_point;

static low_point lowest_of(const sn_rig *rig, const sn_pose *pose, uint64_t limbs, sn_floor floor)
{
    low_point lowest = {SN_VEC3_ZERO, 0};
    for (int i = 0; i < rig->limb_count; i++) {
        if (!(limbs >> i & 1))
            continue;
        sn_segment core = sn_limb_segment(&rig->limbs[i], pose);
        sn_vec3 end = sn_vec3_dot(sn_vec3_sub(core.a, core.b), floor.normal) < 0 ? core.a : core.b;
        float depth = floor.height + rig->limbs[i].radius - sn_vec3_dot(end, floor.normal);
        if (depth > lowest.depth)
            lowest = (low_point){end, depth};
    }
    return lowest;
}

float sn_depth_under_floor(const sn_rig *rig, const sn_pose *pose, sn_floor floor)
{
    return lowest_of(rig, pose, UINT64_MAX, floor).depth;
}

static bool is_trunk(const sn_rig *rig, int limb)
{
    return limb == 0 ||
           (limb != rig->chest &&
            sn_skeleton_is_under(rig->model->skeleton, rig->limbs[rig->chest].joint, rig->limbs[limb].joint));
}

static sn_transform parent_joint(const sn_rig *rig, const sn_pose *pose, int limb)
{
    return sn_placed_joint(SN_TRANSFORM_IDENTITY, 1, pose, rig->limbs[rig->limbs[limb].parent].joint);
}

static void rejoin_detached(const sn_rig *rig, sn_pose *pose, const sn_vec3 *sockets)
{
    for (int i = 1; i < rig->limb_count; i++)
        if (rig->limbs[i].detached)
            sn_pose_set_position(pose, rig->limbs[i].joint,
                                 sn_transform_point(parent_joint(rig, pose, i), sockets[i]));
}

// Swings a whole arm, leg or head up about its top. One that points straight down is left to bear the body.
static void swing_up(const sn_rig *rig, sn_pose *pose, int top, sn_floor floor)
{
    uint64_t chain = (uint64_t)1 << top;
    for (int i = top + 1; i < rig->limb_count; i++)
        chain |= (chain >> rig->limbs[i].parent & 1) << i;
    low_point lowest = lowest_of(rig, pose, chain, floor);
    if (lowest.depth == 0)
        return;
    sn_vec3 arm = sn_vec3_sub(lowest.position, sn_pose_position(pose, rig->limbs[top].joint));
    if (rig->limbs[top].parent != 0) { // an arm goes round the outside, or it would whip under the shoulder
        sn_vec3 outwards = sn_vec3_sub(sn_pose_position(pose, rig->limbs[top].joint),
                                       sn_pose_position(pose, rig->limbs[rig->chest].joint));
        arm = sn_vec3_add_scaled(arm, sn_vec3_normalize(outwards), 0.7f * sn_vec3_length(arm));
    }
    sn_vec3 axis = sn_vec3_cross(arm, floor.normal);
    float leverage =
        sn_vec3_length_squared(axis) + 0.25f * sn_vec3_length_squared(arm) + lowest.depth * lowest.depth;
    sn_pose_rotate(
        pose, rig->limbs[top].joint,
        sn_quat_from_rotation_vector(sn_vec3_scale(axis, lowest.depth / sn_maxf(leverage, 1e-12f))));
}

void sn_blend_above_floor(const sn_rig *rig, sn_pose *pose, const sn_pose *other, float weight,
                          sn_floor floor)
{
    sn_vec3 sockets[SN_MAX_LIMBS];
    for (int i = 1; i < rig->limb_count; i++)
        sockets[i] =
            sn_transform_unpoint(parent_joint(rig, pose, i), sn_pose_position(pose, rig->limbs[i].joint));
    sn_pose_blend(pose, pose, other, weight, NULL);
    sn_pose_update(pose);
    rejoin_detached(rig, pose, sockets);
    for (int pass = 0; pass < PASSES; pass++) {
        for (int i = 1; i < rig->limb_count; i++)
            if (!is_trunk(rig, i) && is_trunk(rig, rig->limbs[i].parent))
                swing_up(rig, pose, i, floor);
        rejoin_detached(rig, pose, sockets);
    }
    sn_shift_pose(pose, sn_vec3_scale(floor.normal, sn_depth_under_floor(rig, pose, floor)));
}
