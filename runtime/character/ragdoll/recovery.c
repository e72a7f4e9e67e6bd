#include "character/ragdoll/recovery.h"
#include "character/common/poses.h"
#include "character/common/upright.h"
#include "character/ragdoll/floor_blend.h"
#include "character/ragdoll/standing.h"
#include "core/assert.h"

// In model space. On a slope the round end of the capsule holds the figure's origin a little above it.
static sn_floor floor_of(const sn_recovery *recovery, const sn_figure *figure, float capsule_radius)
{
    sn_vec3 normal = sn_quat_unrotate(figure->transform.rotation, recovery->normal);
    normal = normal.y > 0.05f ? normal : SN_VEC3_Y;
    return (sn_floor){normal, capsule_radius / figure->scale * (normal.y - 1)};
}

static sn_recovery *create(const sn_environment *env, const sn_figure *figure, const sn_rig *rig, float fade)
{
    sn_recovery *recovery = SN_HEAP_NEW(env->heap, sn_recovery, 1);
    recovery->rig = rig;
    recovery->fade = fade;
    recovery->from = sn_create_pose(env, figure->model, true);
    sn_pose_copy(&recovery->from, &figure->pose);
    sn_pose_update(&recovery->from);
    return recovery;
}

sn_recovery *sn_recovery_create_partial(const sn_environment *env, const sn_figure *figure,
                                        const sn_ragdoll *ragdoll, float fade)
{
    SN_ASSERT(sn_ragdoll_is_active(ragdoll) && !sn_ragdoll_is_whole(ragdoll));
    sn_recovery *recovery = create(env, figure, ragdoll->rig, fade);
    int lanes = SN_POSE_LANES * sn_pose_block_count(figure->pose.skeleton);
    recovery->mask = SN_HEAP_NEW(env->heap, float, lanes);
    for (int joint = 0; joint < figure->model->joint_count; joint++)
        recovery->mask[joint] = sn_limb_is_free(ragdoll, sn_rig_limb_of(ragdoll->rig, joint)) ? 1 : 0;
    return recovery;
}

sn_recovery *sn_recovery_create_whole(const sn_environment *env, const sn_figure *figure, const sn_rig *rig,
                                      sn_recovery_ground ground, float fade, bool is_rising)
{
    sn_recovery *recovery = create(env, figure, rig, fade);
    recovery->is_rising = is_rising;
    recovery->lying = 1;
    recovery->normal = ground.normal;
    recovery->from_clearance =
        sn_floor_clearance(rig, &figure->pose, floor_of(recovery, figure, ground.capsule_radius));
    return recovery;
}

void sn_recovery_destroy(sn_recovery *recovery, sn_heap *heap)
{
    if (!recovery)
        return;
    sn_heap_free(heap, recovery->from.local);
    sn_heap_free(heap, recovery->mask);
    sn_heap_free(heap, recovery);
}

static void lay_on_slope(sn_recovery *recovery, sn_figure *figure, sn_floor floor)
{
    const float low = 0.45f, high = 0.9f; // of the standing height of the hips
    float hips = sn_pose_position(&figure->pose, recovery->rig->limbs[0].joint).y * figure->scale;
    recovery->lying =
        1 - sn_smoothstep((hips / sn_standing_hips_height(recovery->rig, figure) - low) / (high - low));
    if (floor.normal.y >= 1 || recovery->lying == 0)
        return;
    sn_tilt_roots(&figure->pose,
                  sn_quat_nlerp(SN_QUAT_IDENTITY, sn_quat_between(SN_VEC3_Y, floor.normal), recovery->lying));
    sn_shift_roots(&figure->pose, sn_vec3_scale(floor.normal, floor.height * recovery->lying));
    sn_pose_update(&figure->pose);
}

void sn_blend_recovery(sn_recovery *recovery, sn_figure *figure, sn_recovery_ground ground, float dt)
{
    sn_pose *pose = &figure->pose;
    recovery->time += dt;
    float left = recovery->time < recovery->fade ? 1 - sn_smoothstep(recovery->time / recovery->fade) : 0;
    if (recovery->mask) {
        sn_pose_blend(pose, pose, &recovery->from, left, recovery->mask);
        sn_pose_update(pose);
        return;
    }
    const float slope_smoothing = 0.15f; // seconds
    recovery->normal =
        sn_vec3_normalize(sn_vec3_lerp(ground.normal, recovery->normal, sn_decay(dt, slope_smoothing)));
    sn_floor floor = floor_of(recovery, figure, ground.capsule_radius);
    recovery->lying = 0;
    if (recovery->is_rising)
        lay_on_slope(recovery, figure, floor);
    recovery->lying = sn_lerpf(recovery->lying, 1, left);
    // The blend is no farther off the floor than its two poses are. Only the ragdoll's may be under it, where
    // the ground was not level.
    if (left > 0 || recovery->lying > 0)
        sn_rest_on_floor(recovery->rig, pose, floor, INFINITY);
    if (left == 0)
        return;
    float clearance =
        sn_lerpf(sn_floor_clearance(recovery->rig, pose, floor), sn_maxf(recovery->from_clearance, 0), left);
    floor.height += left * sn_minf(recovery->from_clearance, 0);
    sn_blend_above_floor(recovery->rig, pose, &recovery->from, left, floor, recovery->detours);
    sn_rest_on_floor(recovery->rig, pose, floor, sn_maxf(clearance, 0));
}

bool sn_recovery_is_over(const sn_recovery *recovery, bool in_get_up_state)
{
    const float longest_rise = 20; // seconds, for a clip that ends in a crouch or never ends
    bool is_up = !recovery->is_rising || (recovery->lying == 0 && !in_get_up_state);
    return recovery->time >= recovery->fade && (is_up || recovery->time > longest_rise);
}
