#include "animation/skeleton.h"

#include "animation/names.h"
#include "animation/pose_access.h"

#include <stdlib.h>
#include <string.h>

static bool check_joint(const sn_skeleton_joint *joints, int index, sn_error *error)
{
    const sn_skeleton_joint *joint = &joints[index];
    if (!joint->name || !joint->name[0])
        return sn_fail(error, "joint %d has no name", index);
    for (int other = 0; other < index; other++)
        if (strcmp(joints[other].name, joint->name) == 0)
            return sn_fail(error, "two joints are named \"%s\"", joint->name);
    if (joint->parent < SN_NO_JOINT || joint->parent >= index)
        return sn_fail(error,
                       "joint \"%s\" does not come after its parent: the joints are out of order or "
                       "form a cycle",
                       joint->name);
    if (!sn_vec3_is_finite(joint->rest.position) || !sn_vec3_is_finite(joint->rest.scale))
        return sn_fail(error, "joint \"%s\" has a rest position or scale that is not finite", joint->name);
    float length_squared = sn_quat_dot(joint->rest.rotation, joint->rest.rotation);
    if (!isfinite(length_squared) || length_squared < 1e-12f)
        return sn_fail(error, "joint \"%s\" has a rest rotation that is zero or not finite", joint->name);
    return true;
}

static bool allocate_tables(sn_skeleton *skeleton)
{
    size_t count = (size_t)skeleton->joint_count;
    skeleton->names = calloc(count, sizeof(char *));
    skeleton->parents = calloc(count, sizeof(int));
    skeleton->depth_first = calloc(count, sizeof(int));
    skeleton->subtree_start = calloc(count, sizeof(int));
    skeleton->subtree_size = calloc(count, sizeof(int));
    skeleton->by_depth = calloc(count, sizeof(sn_joint_link));
    skeleton->rest_local = calloc((size_t)skeleton->block_count, sizeof(sn_pose_block));
    skeleton->rest_model = calloc(count, sizeof(sn_trs));
    return skeleton->names && skeleton->parents && skeleton->depth_first && skeleton->subtree_start &&
           skeleton->subtree_size && skeleton->by_depth && skeleton->rest_local && skeleton->rest_model;
}

static bool copy_joints(sn_skeleton *skeleton, const sn_skeleton_joint *joints)
{
    for (int lane = 0; lane < skeleton->block_count * SN_POSE_LANES; lane++)
        sn_lane_set(skeleton->rest_local, lane, SN_TRS_IDENTITY);
    for (int joint = 0; joint < skeleton->joint_count; joint++) {
        sn_trs rest = joints[joint].rest;
        rest.rotation = sn_quat_normalize(rest.rotation);
        // Blending a -0 with itself gives 0, and the bits of a resting block must not depend on whether it
        // was.
        rest.position = sn_vec3_add(rest.position, SN_VEC3_ZERO);
        rest.scale = sn_vec3_add(rest.scale, SN_VEC3_ZERO);
        sn_lane_set(skeleton->rest_local, joint, rest);
        skeleton->parents[joint] = joints[joint].parent;
        skeleton->names[joint] = sn_name_copy(joints[joint].name);
        if (!skeleton->names[joint])
            return false;
    }
    return true;
}

static void order_depth_first(sn_skeleton *skeleton)
{
    for (int joint = skeleton->joint_count - 1; joint >= 0; joint--) {
        skeleton->subtree_size[joint]++;
        if (skeleton->parents[joint] != SN_NO_JOINT)
            skeleton->subtree_size[skeleton->parents[joint]] += skeleton->subtree_size[joint];
    }
    int next_child[SN_MAX_JOINTS];
    int next_root = 0;
    for (int joint = 0; joint < skeleton->joint_count; joint++) {
        int parent = skeleton->parents[joint];
        int *next = parent == SN_NO_JOINT ? &next_root : &next_child[parent];
        skeleton->subtree_start[joint] = *next;
        skeleton->depth_first[*next] = joint;
        next_child[joint] = *next + 1;
        *next += skeleton->subtree_size[joint];
    }
}

static sn_joint_link link_to(int joint, int parent)
{
    const uint32_t index = (uint32_t)joint, size = sizeof(sn_joint_matrix), row = SN_POSE_LANES,
                   half = row / 2;
    return (sn_joint_link){
        .joint = index,
        .offset = index * size,
        .parent_offset = (uint32_t)sn_maxi(parent, 0) * size,
        .lane_floats = index / row * row * SN_MATRIX_ROWS + index % row,
        .half_block_offset = index / half * half * SN_MATRIX_ROWS * (uint32_t)sizeof(float),
        .half_block_lane = (int32_t)(index % half),
    };
}

static void order_by_depth(sn_skeleton *skeleton)
{
    int count = 0;
    for (int visited = -1; visited < count; visited++) {
        int parent = visited < 0 ? SN_NO_JOINT : (int)skeleton->by_depth[visited].joint;
        for (int joint = parent + 1; joint < skeleton->joint_count; joint++)
            if (skeleton->parents[joint] == parent)
                skeleton->by_depth[count++] = link_to(joint, parent);
        if (parent == SN_NO_JOINT)
            skeleton->root_count = count;
    }
}

static bool find_rest_model(sn_skeleton *skeleton)
{
    void *memory = malloc(sn_pose_size(skeleton, true));
    if (!memory)
        return false;
    sn_pose pose = sn_pose_init(skeleton, SN_SIMD_SCALAR, memory, true);
    for (int joint = 0; joint < skeleton->joint_count; joint++)
        skeleton->rest_model[joint] = sn_pose_model(&pose, joint);
    free(memory);
    return true;
}

static bool check_rest_model(const sn_skeleton *skeleton, sn_error *error)
{
    for (int joint = 0; joint < skeleton->joint_count; joint++) {
        sn_trs rest = skeleton->rest_model[joint];
        if (!sn_vec3_is_finite(rest.position) || !sn_vec3_is_finite(rest.scale))
            return sn_fail(error, "joint \"%s\" is too large or too far away", skeleton->names[joint]);
    }
    return true;
}

static bool build(sn_skeleton *skeleton, const sn_skeleton_joint *joints, int joint_count)
{
    skeleton->joint_count = joint_count;
    skeleton->block_count = (joint_count + SN_POSE_LANES - 1) / SN_POSE_LANES;
    if (!allocate_tables(skeleton) || !copy_joints(skeleton, joints))
        return false;
    order_depth_first(skeleton);
    order_by_depth(skeleton);
    return find_rest_model(skeleton);
}

sn_skeleton *sn_skeleton_create(const sn_skeleton_joint *joints, int joint_count, sn_error *error)
{
    if (joint_count < 1 || joint_count > SN_MAX_JOINTS) {
        sn_fail(error, "a skeleton has 1 to %d joints, not %d", SN_MAX_JOINTS, joint_count);
        return NULL;
    }
    for (int joint = 0; joint < joint_count; joint++)
        if (!check_joint(joints, joint, error))
            return NULL;

    sn_skeleton *skeleton = calloc(1, sizeof *skeleton);
    if (!skeleton || !build(skeleton, joints, joint_count))
        sn_fail(error, "out of memory for a skeleton");
    else if (check_rest_model(skeleton, error))
        return skeleton;
    sn_skeleton_destroy(skeleton);
    return NULL;
}

void sn_skeleton_destroy(sn_skeleton *skeleton)
{
    if (!skeleton)
        return;
    for (int joint = 0; skeleton->names && joint < skeleton->joint_count; joint++)
        free(skeleton->names[joint]);
    free((void *)skeleton->names);
    free(skeleton->parents);
    free(skeleton->depth_first);
    free(skeleton->subtree_start);
    free(skeleton->subtree_size);
    free(skeleton->by_depth);
    free(skeleton->rest_local);
    free(skeleton->rest_model);
    free(skeleton);
}

int sn_skeleton_joint_count(const sn_skeleton *skeleton)
{
    return skeleton->joint_count;
}

const char *sn_skeleton_joint_name(const sn_skeleton *skeleton, int joint)
{
    return skeleton->names[joint];
}

int sn_skeleton_parent(const sn_skeleton *skeleton, int joint)
{
    return skeleton->parents[joint];
}

sn_trs sn_skeleton_rest_local(const sn_skeleton *skeleton, int joint)
{
    return sn_lane_get(skeleton->rest_local, joint);
}

sn_trs sn_skeleton_rest_model(const sn_skeleton *skeleton, int joint)
{
    return skeleton->rest_model[joint];
}

int sn_skeleton_find(const sn_skeleton *skeleton, const char *name, sn_error *error)
{
    sn_name_list joints = {skeleton->names, sizeof(char *), skeleton->joint_count};
    return sn_name_find(joints, name, "a joint of the model", error);
}

bool sn_skeleton_is_under(const sn_skeleton *skeleton, int joint, int ancestor)
{
    int offset = skeleton->subtree_start[joint] - skeleton->subtree_start[ancestor];
    return offset >= 0 && offset < skeleton->subtree_size[ancestor];
}

const int *sn_skeleton_subtree(const sn_skeleton *skeleton, int root, int *count)
{
    *count = skeleton->subtree_size[root];
    return &skeleton->depth_first[skeleton->subtree_start[root]];
}
