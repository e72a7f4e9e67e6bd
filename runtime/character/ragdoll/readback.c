#include "character/ragdoll/readback.h"
#include "character/common/poses.h"
#include "character/ragdoll/bodies.h"
#include "character/ragdoll/tether.h"
#include "character/rig/hulls.h"
#include <sinew/character/cast.h>
#include <sinew/physics/query.h>
#include <string.h>

typedef struct ground_search {
    const sn_world *world;
    sn_character_id self;
    sn_body_id load; // what it holds under its hips, or null
} ground_search;

static bool is_not_own(void *user, sn_body_id body, uint64_t tag)
{
    (void)tag;
    const ground_search *search = user;
    return !sn_handle_equal(body.handle, search->load.handle) &&
           !sn_handle_equal(sn_owner_character(sn_body_owner(search->world, body)).handle,
                            search->self.handle);
}

sn_vec3 sn_place_under_limbs(const sn_ragdoll *ragdoll, const sn_environment *env, const sn_figure *figure,
                             sn_footing *footing)
{
    if (!sn_body_is_alive(env->world, ragdoll->limbs[0].body))
        return figure->transform.position;
    sn_vec3 hips = sn_body_transform(env->world, ragdoll->limbs[0].body).position, feet = hips;
    for (int i = 0; i < ragdoll->count; i++) {
        const sn_rig_limb *plan = &ragdoll->rig->limbs[i];
        if (!sn_body_is_alive(env->world, ragdoll->limbs[i].body))
            continue;
        sn_transform body = sn_body_transform(env->world, ragdoll->limbs[i].body);
        sn_vec3 down = sn_quat_unrotate(body.rotation, sn_v3(0, -1, 0));
        feet.y =
            sn_minf(feet.y, body.position.y - sn_vec3_dot(sn_limb_support(plan, down), down) * figure->scale);
    }
    ground_search search = {env->world, figure->identity.character};
    sn_query_filter filter = sn_default_query_filter();
    filter.as_body = ragdoll->limbs[0].body;
    filter.accept = is_not_own;
    filter.user = &search;
    sn_query_hit hit;
    *footing = (sn_footing){0};
    float margin = 0.05f * figure->height, reach = hips.y - feet.y + margin;
    bool is_hit = sn_world_raycast(env->world, hips, sn_v3(0, -1, 0), reach, &filter, &hit);
    if (is_hit && hit.point.y > feet.y + margin && sn_is_portable(ragdoll, env, figure, hit.body)) {
        search.load = hit.body;
        is_hit = sn_world_raycast(env->world, hips, sn_v3(0, -1, 0), reach, &filter, &hit);
    }
    if (is_hit) {
        *footing = (sn_footing){hit.body, hit.point, hit.normal};
        feet.y = sn_maxf(feet.y, hit.point.y);
    }
    return sn_inside_world(feet);
}

// Only rotations are taken from the bodies, so that bones keep their length however far a joint is strained.
void sn_pose_from_limbs(const sn_ragdoll *ragdoll, const sn_environment *env, sn_figure *figure)
{
    const sn_rig *rig = ragdoll->rig;
    sn_pose *pose = &figure->pose;
    sn_transform joints[SN_MAX_LIMBS]; // in model space
    signed char limb_at[SN_MAX_JOINTS];
    memset(limb_at, -1, (size_t)rig->model->joint_count);
    if (sn_ragdoll_is_whole(ragdoll)) {
        sn_pose_copy(pose, &ragdoll->held);
        sn_shift_roots(pose, ragdoll->origin);
    }
    for (int i = 0; i < ragdoll->count; i++) {
        const sn_rig_limb *plan = &rig->limbs[i];
        if (!sn_limb_is_free(ragdoll, i) || !sn_body_is_alive(env->world, ragdoll->limbs[i].body))
            continue;
        sn_transform body = sn_body_transform(env->world, ragdoll->limbs[i].body);
        joints[i] = sn_transform_mul(sn_transform_relative(figure->transform, body),
                                     sn_transform_inverse(sn_limb_center(ragdoll, figure, i)));
        joints[i].position = sn_vec3_scale(joints[i].position, 1 / figure->scale);
        limb_at[plan->joint] = (signed char)i;
        bool is_top = i > 0 && (plan->detached || !sn_limb_is_free(ragdoll, plan->parent));
        int count = 0;
        const int *below = !sn_ragdoll_is_whole(ragdoll) && is_top
                               ? sn_skeleton_subtree(pose->skeleton, plan->joint, &count)
                               : NULL;
        for (int k = 1; k < count; k++)
            sn_pose_set_local(pose, below[k], sn_pose_local(&ragdoll->held, below[k]));
    }
    for (int joint = 0; joint < rig->model->joint_count; joint++) {
        int i = (int)limb_at[joint];
        if (i < 0)
            sn_pose_update_joint(pose, joint);
        else
            sn_pose_place_joint(pose, joint, i == 0 ? &joints[i].position : NULL, joints[i].rotation);
    }
    for (int i = 1; i < ragdoll->count; i++) {
        const sn_rig_limb *plan = &rig->limbs[i];
        if (!plan->detached || limb_at[plan->joint] < 0)
            continue;
        sn_transform parent = sn_placed_joint(SN_TRANSFORM_IDENTITY, 1, pose, rig->limbs[plan->parent].joint);
        sn_pose_set_position(pose, plan->joint, sn_transform_point(parent, ragdoll->limbs[i].socket));
    }
}

bool sn_is_on_its_legs(const sn_figure *figure)
{
    const float steepest_lap = 0.5f; // the sine of the slope of a sitter's thighs
    const sn_humanoid *humanoid = &figure->model->humanoid;
    float drop = 0;
    for (int side = 0; side < 2 && humanoid->found; side++)
        drop +=
            0.5f * sn_vec3_normalize(sn_vec3_sub(sn_world_joint(figure, humanoid->legs[side].thigh).position,
                                                 sn_world_joint(figure, humanoid->legs[side].shin).position))
                       .y;
    return drop > steepest_lap;
}

// How far up a joint of the trunk turns the belly, from -1 to 1.
static float belly_rise(const sn_rig *rig, const sn_figure *figure, int joint)
{
    const sn_transform *rests = rig->model->joint_rests;
    sn_vec3 belly = sn_quat_rotate(rests[rig->limbs[0].joint].rotation, rig->belly);
    return sn_quat_rotate(sn_world_joint(figure, joint).rotation,
                          sn_quat_unrotate(rests[joint].rotation, belly))
        .y;
}

// A sitting body, however slumped, counts as face up. Upright hips that do not sit tell little, so the chest
// has its say.
bool sn_lies_face_up(const sn_rig *rig, const sn_figure *figure)
{
    const float sitting = 0.5f;
    if (!rig)
        return false;
    int hips = rig->limbs[0].joint;
    float rise = belly_rise(rig, figure, hips);
    if (sn_is_on_its_legs(figure))
        return rise + belly_rise(rig, figure, rig->limbs[sn_maxi(rig->limbs[rig->chest].parent, 0)].joint) >
               0;
    return rise + sitting * sn_quat_rotate(sn_world_joint(figure, hips).rotation, rig->headwards).y > 0;
}
