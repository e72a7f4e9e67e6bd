#include "animation/inertia.h"

#include "animation/kernels.h"
#include "animation/pose_access.h"

// The axis times the tangent of a quarter of the angle: nearly linear, and a rotation again without a sine.
static sn_quat rodrigues_parameters(sn_quat q)
{
    float scale = 1 / (1 + sn_maxf(q.w, -0.5f));
    return (sn_quat){q.x * scale, q.y * scale, q.z * scale, 0};
}

static sn_vec3 rate_between(sn_vec3 now, sn_vec3 soon, float seconds)
{
    return sn_vec3_scale(sn_vec3_sub(soon, now), 1 / seconds);
}

void sn_inertia_measure(sn_inertia *inertia, const sn_pose_block *now, const sn_pose_block *soon,
                        int block_count, float seconds)
{
    for (int joint = 0; joint < block_count * SN_POSE_LANES; joint++) {
        sn_trs a = sn_lane_get(now, joint), b = sn_lane_get(soon, joint);
        a.rotation = sn_quat_scale(a.rotation, a.rotation.w < 0 ? -1 : 1);
        b.rotation = sn_quat_scale(b.rotation, sn_quat_dot(a.rotation, b.rotation) < 0 ? -1 : 1);
        a.rotation = rodrigues_parameters(a.rotation);
        sn_vec3 spin = rate_between(sn_quat_vector(a.rotation),
                                    sn_quat_vector(rodrigues_parameters(b.rotation)), seconds);
        sn_lane_set(inertia->offsets, joint, a);
        sn_lane_set(inertia->offsets + block_count, joint,
                    (sn_trs){rate_between(a.position, b.position, seconds),
                             {spin.x, spin.y, spin.z, 0},
                             rate_between(a.scale, b.scale, seconds)});
    }
}

void sn_inertia_apply(const sn_inertia *inertia, sn_pose *pose)
{
    // The cubic that starts with the offset and its rate, and ends with neither.
    float t = inertia->age / inertia->duration;
    float amount = 1 - sn_smoothstep(t), seconds = inertia->age * (1 - t) * (1 - t);
    SN_WIDE_PICK(pose->simd, sn_kernel_offset)(pose, inertia->offsets, amount, seconds);
}
