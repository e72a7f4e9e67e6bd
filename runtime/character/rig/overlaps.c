#include "character/rig/overlaps.h"
#include "character/rig/hulls.h"

static const float MARGIN = 1.05f; // limbs that would touch if they were this much larger count as touching

static sn_segment segment_at(const sn_rig_limb *limb, sn_transform center)
{
    sn_vec3 half = sn_quat_rotate(center.rotation, sn_v3(0, 0.5f * limb->length - limb->radius, 0));
    return (sn_segment){sn_vec3_sub(center.position, half), sn_vec3_add(center.position, half)};
}

sn_segment sn_limb_segment_at(const sn_rig_limb *limb, sn_transform joint)
{
    return segment_at(limb, sn_transform_mul(joint, limb->center));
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

static sn_vec3 support_at(const sn_rig_limb *limb, sn_transform center, sn_vec3 way)
{
    return sn_transform_point(
        center, sn_vec3_scale(sn_limb_support(limb, sn_quat_unrotate(center.rotation, way)), MARGIN));
}

// Gilbert's algorithm, which walks towards the nearest point of the shapes' difference. Shapes that it cannot
// separate in a few steps are close enough to count.
static bool hulls_touch(const sn_rig_limb *a, sn_transform at_a, const sn_rig_limb *b, sn_transform at_b)
{
    const int steps = 24;
    sn_vec3 nearest = sn_vec3_sub(at_a.position, at_b.position);
    for (int step = 0; step < steps; step++) {
        sn_vec3 way = sn_vec3_normalize_or(nearest, SN_VEC3_Y);
        sn_vec3 next = sn_vec3_sub(support_at(a, at_a, sn_vec3_negate(way)), support_at(b, at_b, way));
        if (sn_vec3_dot(next, way) > 0)
            return false;
        nearest = sn_nearest_on_segment((sn_segment){nearest, next}, SN_VEC3_ZERO);
    }
    return true;
}

static bool touch(const sn_rig_limb *a, sn_transform at_a, const sn_rig_limb *b, sn_transform at_b)
{
    if (a->corner_count > 0 || b->corner_count > 0)
        return hulls_touch(a, at_a, b, at_b);
    return sn_vec3_distance(at_a.position, at_b.position) < 0.5f * MARGIN * (a->length + b->length) &&
           distance_between(segment_at(a, at_a), segment_at(b, at_b)) < MARGIN * (a->radius + b->radius);
}

uint64_t sn_find_overlaps(const sn_rig *rig, const sn_transform *centers, int limb, uint64_t candidates)
{
    uint64_t overlaps = 0;
    const sn_rig_limb *own = &rig->limbs[limb];
    for (int i = 0; i < limb; i++)
        if ((candidates >> i & 1) && i != own->parent &&
            touch(own, centers[limb], &rig->limbs[i], centers[i]))
            overlaps |= (uint64_t)1 << i;
    return overlaps;
}

// Limbs that touch in the rest pose must not collide, or their contact would fight their joints.
void sn_find_overlaps_in_rest_pose(sn_rig *rig)
{
    sn_transform centers[SN_MAX_LIMBS];
    for (int i = 0; i < rig->limb_count; i++) {
        centers[i] = sn_transform_mul(rig->model->joint_rests[rig->limbs[i].joint], rig->limbs[i].center);
        rig->limbs[i].overlaps = sn_find_overlaps(rig, centers, i, UINT64_MAX);
    }
}
