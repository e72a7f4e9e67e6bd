#include "animation/winding.h"

#include "animation/kernels.h"
#include "animation/pose_access.h"
#include "animation/skeleton.h"

// Near a full turn apart, the long way has no steady axis. So at 320 degrees a joint gives it up, and moves
// over to the shorter way in UNWIND_TIME seconds.
static const float UNWIND_COSINE = -0.94f, UNWIND_TIME = 0.3f;

// A share of a turn, which is more than half a turn if its w is negative.
static sn_quat share_of(sn_quat turn, float share)
{
    sn_vec3 axis = sn_quat_vector(turn);
    float angle = 2 * sn_atan2f(sn_vec3_length(axis), turn.w);
    return sn_quat_axis_angle(sn_vec3_normalize_or(axis, SN_VEC3_X), share * angle);
}

static sn_quat on_side_of(sn_quat q, sn_quat other)
{
    return sn_quat_dot(q, other) < 0 ? sn_quat_scale(q, -1) : q;
}

static sn_quat shorter_turn(const sn_pose *from, const sn_pose *to, int joint)
{
    return on_side_of(
        sn_quat_relative(sn_lane_rotation(from->local, joint), sn_lane_rotation(to->local, joint)),
        SN_QUAT_IDENTITY);
}

static bool is_held(const sn_windings *windings, uint32_t blend, int joint)
{
    for (const sn_winding *item = windings->items; item < windings->items + windings->count; item++)
        if (item->blend == blend && item->joint == joint && item->unwinding == 0)
            return true;
    return false;
}

static void add_windings(sn_windings *windings, uint32_t blend, const sn_pose *from, const sn_pose *to,
                         const float *mask)
{
    for (int joint = 0; joint < from->skeleton->joint_count && windings->count < SN_MAX_WINDINGS; joint++) {
        float cosine = sn_quat_dot(sn_lane_rotation(from->local, joint), sn_lane_rotation(to->local, joint));
        if (fabsf(cosine) < SN_WINDING_COSINE && (!mask || mask[joint] > 0) &&
            !is_held(windings, blend, joint))
            windings->items[windings->count++] =
                (sn_winding){blend, (uint16_t)joint, .turn = shorter_turn(from, to, joint)};
    }
}

// Returns the turn from the shorter way's result to the winding's.
static sn_quat follow(sn_winding *winding, sn_quat shorter, float weight)
{
    float mixture = weight * (1 - weight);
    if (winding->unwinding > 0) {
        winding->was_used = true;
        return share_of(winding->turn, sn_smoothstep(winding->unwinding / UNWIND_TIME) *
                                           sn_minf(mixture / winding->mixture, 1));
    }
    winding->turn = on_side_of(shorter, winding->turn);
    winding->was_used = winding->turn.w < SN_WINDING_COSINE && mixture > 0;
    if (winding->turn.w >= 0)
        return SN_QUAT_IDENTITY;
    sn_quat detour = sn_quat_relative(share_of(shorter, weight), share_of(winding->turn, weight));
    if (winding->turn.w < UNWIND_COSINE) {
        winding->turn = on_side_of(detour, SN_QUAT_IDENTITY);
        winding->unwinding = UNWIND_TIME;
        winding->mixture = mixture;
    }
    return detour;
}

void sn_blend_wound(sn_pose *pose, const sn_pose *to, float weight, const float *mask, sn_windings *windings,
                    uint32_t blend)
{
    if (weight < 1 && SN_WIDE_PICK(pose->simd, sn_kernel_any_opposed)(pose, to->local))
        add_windings(windings, blend, pose, to, mask);
    sn_quat detours[SN_MAX_WINDINGS];
    for (int i = 0; i < windings->count; i++) {
        sn_winding *item = &windings->items[i];
        if (item->blend == blend)
            detours[i] =
                follow(item, shorter_turn(pose, to, item->joint), mask ? weight * mask[item->joint] : weight);
    }
    sn_pose_blend(pose, pose, to, weight, mask);
    // A newer winding is about the blend's own axis, so it goes before one that is unwinding.
    for (int i = windings->count - 1; i >= 0; i--) {
        int joint = windings->items[i].joint;
        if (windings->items[i].blend == blend)
            sn_lane_set_rotation(pose->local, joint,
                                 sn_quat_mul(sn_lane_rotation(pose->local, joint), detours[i]));
    }
}

void sn_windings_age(sn_windings *windings, float seconds)
{
    int kept = 0;
    for (int i = 0; i < windings->count; i++) {
        sn_winding item = windings->items[i];
        if (!item.was_used || (item.unwinding > 0 && item.unwinding <= seconds))
            continue;
        item.was_used = false;
        item.unwinding = sn_maxf(item.unwinding - seconds, 0);
        windings->items[kept++] = item;
    }
    windings->count = kept;
}
