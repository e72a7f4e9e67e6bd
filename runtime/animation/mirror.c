// A joint's frame F is its rest axes in model space: orthogonal, and left-handed under a negative scale. With
// X the reflection, A = F(partner)^T X F(joint) takes a joint's axes to its partner's, so the mirror image of
// the partner's local transform L is A(parent)^T L A(joint).
#include "animation/mirror.h"

#include "animation/joint_name.h"
#include "animation/skeleton.h"

#include <stdlib.h>
#include <string.h>

// Joints whose names do not pair them must be this near to each other's image, as a share of their spread.
static const float MAX_MISMATCH = 0.25f;

typedef struct joint_facts {
    sn_joint_name name;
    sn_mat3 frame;      // F
    sn_mat3 to_partner; // A
    sn_quat alignment;  // turns its bone to the image of its partner's, in a rest pose that is lopsided
    int child, child_count;
} joint_facts;

typedef struct pairing {
    const sn_skeleton *skeleton;
    sn_mirror *mirror;
    joint_facts *facts;
} pairing;

static sn_trs rest_of(const pairing *work, int joint)
{
    return sn_skeleton_rest_local(work->skeleton, joint);
}

static sn_vec3 place_of(const pairing *work, int joint)
{
    return work->skeleton->rest_model[joint].position;
}

static sn_mat3 signs_of(sn_vec3 scale)
{
    return sn_mat3_diagonal(sn_v3(copysignf(1, scale.x), copysignf(1, scale.y), copysignf(1, scale.z)));
}

static void gather_facts(const pairing *work)
{
    sn_vec3 leftwards = SN_VEC3_ZERO;
    for (int joint = 0; joint < work->skeleton->joint_count; joint++) {
        joint_facts *facts = &work->facts[joint];
        sn_trs rest = rest_of(work, joint);
        facts->name = sn_joint_name_parse(work->skeleton->names[joint]);
        facts->frame = sn_mat3_mul(sn_mat3_from_quat(rest.rotation), signs_of(rest.scale));
        facts->alignment = SN_QUAT_IDENTITY;
        work->mirror->joints[joint].partner = SN_NO_JOINT;
        if (facts->name.side >= 0)
            leftwards = sn_vec3_add_scaled(leftwards, place_of(work, joint), facts->name.side == 0 ? 1 : -1);
        int parent = work->skeleton->parents[joint];
        if (parent == SN_NO_JOINT)
            continue;
        facts->frame = sn_mat3_mul(work->facts[parent].frame, facts->frame);
        work->facts[parent].child = joint;
        work->facts[parent].child_count++;
    }
    work->mirror->flip = fabsf(leftwards.z) > 2 * fabsf(leftwards.x) ? sn_v3(1, 1, -1) : sn_v3(-1, 1, 1);
}

// How badly two joints match; infinite if they cannot be partners. A match of names beats any other.
static float mismatch(const pairing *work, int joint, int other)
{
    const sn_joint_name *a = &work->facts[joint].name, *b = &work->facts[other].name;
    if (a->side < 0 ? b->side >= 0 : b->side != 1 - a->side)
        return INFINITY;
    sn_vec3 image = sn_vec3_mul(place_of(work, joint), work->mirror->flip);
    float gap = sn_vec3_distance(image, place_of(work, other));
    int parent = work->skeleton->parents[joint];
    bool is_in_limb = parent != work->skeleton->parents[other];
    bool is_only_child = is_in_limb && work->facts[parent].child_count == 1;
    if ((a->side >= 0 || is_in_limb) && strcmp(a->key, b->key) == 0)
        return -1 / (1 + gap);
    bool is_near = gap < MAX_MISMATCH * sn_vec3_distance(image, place_of(work, joint));
    return joint == other || is_near || is_only_child ? gap : INFINITY;
}

// The children of partners are partners, so parents go first.
static void find_partner(const pairing *work, int joint)
{
    sn_mirror_joint *joints = work->mirror->joints;
    int parent = work->skeleton->parents[joint], best = SN_NO_JOINT;
    int other_parent = parent == SN_NO_JOINT ? parent : joints[parent].partner;
    if (joints[joint].partner != SN_NO_JOINT || (parent != SN_NO_JOINT && other_parent == SN_NO_JOINT))
        return;
    float least = INFINITY;
    for (int other = 0; other < work->skeleton->joint_count; other++) {
        if (work->skeleton->parents[other] != other_parent || joints[other].partner != SN_NO_JOINT)
            continue;
        float score = mismatch(work, joint, other);
        best = score < least ? other : best;
        least = sn_minf(least, score);
    }
    joints[joint].partner = best;
    if (best != SN_NO_JOINT)
        joints[best].partner = joint;
}

static void align_bone(const pairing *work, int joint, int partner)
{
    joint_facts *facts = &work->facts[joint];
    int parent = work->skeleton->parents[joint];
    if (parent != SN_NO_JOINT)
        facts->alignment = work->facts[parent].alignment;
    int other_child = facts->child_count == 1 ? work->mirror->joints[facts->child].partner : SN_NO_JOINT;
    if (other_child == SN_NO_JOINT)
        return;
    sn_vec3 bone =
        sn_quat_rotate(facts->alignment, sn_vec3_sub(place_of(work, facts->child), place_of(work, joint)));
    sn_vec3 image =
        sn_vec3_mul(sn_vec3_sub(place_of(work, other_child), place_of(work, partner)), work->mirror->flip);
    facts->alignment = sn_quat_mul(sn_quat_between(bone, image), facts->alignment);
}

// Two reflections make a rotation, and still do if both are negated.
static sn_quat as_rotation(sn_mat3 m)
{
    return sn_quat_normalize(sn_quat_from_mat3(sn_mat3_determinant(m) < 0 ? sn_mat3_scale(m, -1) : m));
}

static float size_ratio(sn_vec3 scale, sn_vec3 other)
{
    float size = sn_vec3_length(other);
    return size > 0 ? sn_vec3_length(scale) / size : 1;
}

static void find_maps(const pairing *work, int joint, int partner)
{
    joint_facts *facts = &work->facts[joint];
    sn_mat3 reflection = sn_mat3_diagonal(work->mirror->flip);
    sn_mat3 image = sn_mat3_mul(reflection, sn_mat3_mul(sn_mat3_from_quat(facts->alignment), facts->frame));
    sn_mat3 a = facts->to_partner = sn_mat3_mul(sn_mat3_transpose(work->facts[partner].frame), image);

    int parent = work->skeleton->parents[joint];
    sn_mat3 from_partner = reflection;
    float stretch = 1;
    if (parent != SN_NO_JOINT) {
        const sn_trs *rest = work->skeleton->rest_model;
        from_partner = sn_mat3_transpose(work->facts[parent].to_partner);
        stretch = size_ratio(rest[work->skeleton->parents[partner]].scale, rest[parent].scale);
    }
    sn_vec3 own = rest_of(work, joint).scale, other = rest_of(work, partner).scale;
    sn_mirror_joint *map = &work->mirror->joints[joint];
    map->before = as_rotation(from_partner);
    map->after = as_rotation(sn_mat3_mul(signs_of(other), sn_mat3_mul(a, signs_of(own))));
    map->position = sn_mat3_scale(from_partner, stretch);
    sn_mat3 shares = {sn_vec3_mul(a.x, a.x), sn_vec3_mul(a.y, a.y), sn_vec3_mul(a.z, a.z)};
    map->scale = sn_mat3_mul(sn_mat3_diagonal(own), sn_mat3_mul(sn_mat3_transpose(shares),
                                                                sn_mat3_inverse(sn_mat3_diagonal(other))));
}

bool sn_mirror_build(sn_mirror *mirror, const sn_skeleton *skeleton)
{
    size_t count = (size_t)skeleton->joint_count;
    pairing work = {skeleton, mirror, calloc(count, sizeof(joint_facts))};
    mirror->joints = calloc(count, sizeof(sn_mirror_joint));
    bool allocated = work.facts && mirror->joints;
    if (allocated)
        gather_facts(&work);
    for (int joint = 0; allocated && joint < skeleton->joint_count; joint++)
        find_partner(&work, joint);
    for (int joint = 0; allocated && joint < skeleton->joint_count; joint++) {
        int partner = mirror->joints[joint].partner;
        if (partner != SN_NO_JOINT && partner != joint)
            align_bone(&work, joint, partner);
        if (partner != SN_NO_JOINT)
            find_maps(&work, joint, partner);
    }
    free(work.facts);
    return allocated;
}

// Positions and scales are taken as changes from rest, so that each bone keeps its own length.
static sn_trs image_of(const sn_mirror *mirror, const sn_skeleton *skeleton, int joint, sn_trs other)
{
    const sn_mirror_joint *map = &mirror->joints[joint];
    sn_trs rest = sn_skeleton_rest_local(skeleton, joint),
           other_rest = sn_skeleton_rest_local(skeleton, map->partner);
    return (sn_trs){
        sn_vec3_add(rest.position,
                    sn_mat3_apply(map->position, sn_vec3_sub(other.position, other_rest.position))),
        sn_quat_mul(map->before, sn_quat_mul(other.rotation, map->after)),
        sn_vec3_add(rest.scale, sn_mat3_apply(map->scale, sn_vec3_sub(other.scale, other_rest.scale)))};
}

void sn_mirror_pose(const sn_mirror *mirror, sn_pose *pose)
{
    for (int joint = 0; joint < pose->skeleton->joint_count; joint++) {
        int partner = mirror->joints[joint].partner;
        if (partner < joint)
            continue;
        sn_trs own = sn_pose_local(pose, joint), other = sn_pose_local(pose, partner);
        sn_pose_set_local(pose, joint, image_of(mirror, pose->skeleton, joint, other));
        if (partner != joint)
            sn_pose_set_local(pose, partner, image_of(mirror, pose->skeleton, partner, own));
    }
}
