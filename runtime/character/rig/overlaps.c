#include "character/rig/overlaps.h"

sn_segment sn_limb_segment_at(const sn_rig_limb *limb, sn_transform joint)
{
    sn_transform center = sn_transform_mul(joint, limb->center);
    sn_vec3 half = sn_quat_rotate(center.rotation, sn_v3(0, 0.5f * limb->length - limb->radius, 0));
    return (sn_segment){sn_vec3_sub(center.position, half), sn_vec3_add(center.position, half)};
}

sn_segment sn_limb_segment(const sn_rig_limb *limb, const sn_pose *pose)
{
    return sn_limb_segment_at(
        limb, (sn_transform){sn_pose_position(pose, limb->joint), sn_pose_rotation(pose, limb->joint)});
}

static float share_along(sn_segment segment, sn_vec3 point)
{
    sn_vec3 along = sn_vec3_sub(segment.b, segment.a);
    float length_squared = sn_maxf(sn_vec3_length_squared(along), 1e-12f);
    return sn_clampf(sn_vec3_dot(sn_vec3_sub(point, segment.a), along) / length_squared, 0, 1);
}

sn_vec3 sn_nearest_on_segment(sn_segment segment, sn_vec3 point)
{
    return sn_vec3_lerp(segment.a, segment.b, share_along(segment, point));
}

// Projects along the first segment to find the second's nearest point, then clamps to each segment in turn.
sn_vec3 sn_nearest_to_segment(sn_segment first, sn_segment second)
{
    sn_vec3 way = sn_vec3_normalize(sn_vec3_sub(first.b, first.a));
    sn_segment seen = {sn_vec3_reject(sn_vec3_sub(second.a, first.a), way),
                       sn_vec3_reject(sn_vec3_sub(second.b, first.a), way)};
    return sn_nearest_on_segment(first, sn_vec3_lerp(second.a, second.b, share_along(seen, SN_VEC3_ZERO)));
}

static float distance_between(sn_segment first, sn_segment second)
{
    sn_vec3 on_first = sn_nearest_to_segment(first, second);
    return sn_vec3_distance(on_first, sn_nearest_on_segment(second, on_first));
}

uint64_t sn_find_overlaps(const sn_rig *rig, const sn_segment *cores, int limb, uint64_t candidates)
{
    const float margin = 1.05f;
    uint64_t overlaps = 0;
    const sn_rig_limb *own = &rig->limbs[limb];
    sn_vec3 middle = sn_vec3_lerp(cores[limb].a, cores[limb].b, 0.5f);
    for (int i = 0; i < limb; i++) {
        const sn_rig_limb *other = &rig->limbs[i];
        if ((candidates >> i & 1) && i != own->parent &&
            sn_vec3_distance(middle, sn_vec3_lerp(cores[i].a, cores[i].b, 0.5f)) <
                0.5f * margin * (own->length + other->length) &&
            distance_between(cores[limb], cores[i]) < margin * (own->radius + other->radius))
            overlaps |= (uint64_t)1 << i;
    }
    return overlaps;
}

// Limbs that touch in the rest pose must not collide, or their contact would fight their joints.
void sn_find_overlaps_in_rest_pose(sn_rig *rig)
{
    sn_segment cores[SN_MAX_LIMBS];
    for (int i = 0; i < rig->limb_count; i++) {
        cores[i] = sn_limb_segment_at(&rig->limbs[i], rig->model->joint_rests[rig->limbs[i].joint]);
        rig->limbs[i].overlaps = sn_find_overlaps(rig, cores, i, UINT64_MAX);
    }
}
