#include "animation/ik_scaled.h"

#include "animation/ik_chain.h"
#include "animation/matrix.h"
#include "animation/pose_access.h"
#include "animation/skeleton.h"

enum { MAX_STEPS = 64 };

static const float TOLERANCE = 2e-5f; // of the chain's length

static int parent_of(const sn_scaled_chain *chain)
{
    return chain->pose->skeleton->parents[chain->joints[0]];
}

static void update_in_parent_space(const sn_scaled_chain *chain)
{
    if (parent_of(chain) != SN_NO_JOINT)
        chain->pose->model[parent_of(chain)] = SN_MATRIX_IDENTITY;
    for (int i = 0; i < chain->count; i++)
        sn_pose_update_joint(chain->pose, chain->joints[i]);
}

static bool has_uneven_scale(const sn_pose *pose, int joint)
{
    sn_vec3 scale = sn_lane_get(pose->local, joint).scale;
    float size = fabsf(scale.x);
    return fabsf(fabsf(scale.y) - size) + fabsf(fabsf(scale.z) - size) > 1e-4f * size;
}

// Returns the number of joints, or 0 unless the chain is distorted.
static int count_if_distorted(const sn_pose *pose, int root, int tip)
{
    const int *parents = pose->skeleton->parents;
    bool distorts = false;
    int count = 1;
    for (int joint = tip; joint != root; count++) {
        joint = parents[joint];
        if (joint == SN_NO_JOINT || count == SN_MAX_CHAIN_JOINTS)
            return 0;
        distorts |= has_uneven_scale(pose, joint) && sn_matrix_distorts(&pose->model[joint]);
    }
    return distorts || (parents[root] != SN_NO_JOINT && sn_matrix_distorts(&pose->model[parents[root]]))
               ? count
               : 0;
}

bool sn_scaled_chain_begin(sn_scaled_chain *chain, sn_pose *pose, int root, int tip)
{
    chain->pose = pose;
    chain->count = count_if_distorted(pose, root, tip);
    if (chain->count == 0)
        return false;
    for (int i = chain->count - 1, joint = tip; i >= 0; i--, joint = pose->skeleton->parents[joint]) {
        chain->joints[i] = joint;
        chain->posed[i] = sn_lane_rotation(pose->local, joint);
    }
    int parent = pose->skeleton->parents[root];
    chain->parent = parent == SN_NO_JOINT ? SN_MATRIX_IDENTITY : pose->model[parent];
    chain->to_parent = sn_mat3_inverse(sn_matrix_axes(&chain->parent));
    update_in_parent_space(chain);
    return true;
}

sn_vec3 sn_scaled_chain_point(const sn_scaled_chain *chain, sn_vec3 point)
{
    const float *origin = chain->parent.columns[3];
    return sn_mat3_apply(chain->to_parent, sn_vec3_sub(point, sn_v3(origin[0], origin[1], origin[2])));
}

typedef struct refinement {
    const sn_scaled_chain *chain;
    const sn_ik_limit *limits[SN_MAX_CHAIN_JOINTS];
    bool turns[SN_MAX_CHAIN_JOINTS];
    sn_vec3 target;
    float length;
} refinement;

static sn_vec3 tip_of(const sn_scaled_chain *chain)
{
    return sn_pose_position(chain->pose, chain->joints[chain->count - 1]);
}

// How the tip moves, in chain lengths, for a rotation vector in the space of a joint's parent.
static sn_mat3 jacobian_of(const refinement *work, int link)
{
    const sn_pose *pose = work->chain->pose;
    int joint = work->chain->joints[link];
    sn_mat3 above = link > 0 ? sn_matrix_axes(&pose->model[work->chain->joints[link - 1]]) : SN_MAT3_IDENTITY;
    sn_vec3 reach =
        sn_vec3_scale(sn_vec3_sub(tip_of(work->chain), sn_pose_position(pose, joint)), 1 / work->length);
    sn_vec3 arm = sn_mat3_apply(sn_mat3_inverse(above), reach);
    sn_mat3 free = SN_MAT3_IDENTITY;
    if (work->limits[link] && work->limits[link]->is_hinge) {
        sn_vec3 axis = sn_quat_rotate(sn_lane_rotation(pose->local, joint), work->limits[link]->axis);
        free =
            (sn_mat3){sn_vec3_scale(axis, axis.x), sn_vec3_scale(axis, axis.y), sn_vec3_scale(axis, axis.z)};
    }
    return sn_mat3_mul(
        above, (sn_mat3){sn_vec3_cross(free.x, arm), sn_vec3_cross(free.y, arm), sn_vec3_cross(free.z, arm)});
}

// One step of damped least squares.
static void step_towards_target(const refinement *work, float damping)
{
    const sn_scaled_chain *chain = work->chain;
    sn_mat3 jacobians[SN_MAX_CHAIN_JOINTS], response = sn_mat3_diagonal(sn_vec3_splat(damping));
    for (int i = 0; i < chain->count - 1; i++) {
        jacobians[i] = work->turns[i] ? jacobian_of(work, i) : (sn_mat3){0};
        response = sn_mat3_add(response, sn_mat3_mul(jacobians[i], sn_mat3_transpose(jacobians[i])));
    }
    sn_vec3 gap = sn_vec3_scale(sn_vec3_sub(work->target, tip_of(chain)), 1 / work->length);
    sn_vec3 pull = sn_mat3_apply(sn_mat3_inverse(response), gap);
    for (int i = 0; i < chain->count - 1; i++) {
        int joint = chain->joints[i];
        sn_quat turn = sn_quat_from_rotation_vector(sn_mat3_apply_transposed(jacobians[i], pull));
        sn_quat local = sn_quat_normalize(sn_quat_mul(turn, sn_lane_rotation(chain->pose->local, joint)));
        sn_quat rest = sn_lane_rotation(chain->pose->skeleton->rest_local, joint);
        sn_lane_set_rotation(chain->pose->local, joint, sn_within_limit(work->limits[i], rest, local));
    }
    update_in_parent_space(chain);
}

void sn_scaled_chain_refine(sn_scaled_chain *chain, sn_vec3 target, int middle, const sn_ik_limit *limits,
                            int limit_count)
{
    sn_pose *pose = chain->pose;
    update_in_parent_space(chain);
    refinement work = {chain, .target = target};
    for (int i = 0; i < chain->count - 1; i++) {
        int joint = chain->joints[i];
        work.turns[i] = middle == SN_NO_JOINT || i == 0 || joint == middle;
        work.length +=
            sn_vec3_distance(sn_pose_position(pose, joint), sn_pose_position(pose, chain->joints[i + 1]));
        for (int k = 0; k < limit_count; k++)
            work.limits[i] = limits[k].joint == joint ? &limits[k] : work.limits[i];
    }
    float miss = sn_vec3_distance(tip_of(chain), target), damping = 0.01f;
    for (int step = 0;
         step < MAX_STEPS && work.length > 0 && miss > TOLERANCE * work.length && damping < 1e4f; step++) {
        sn_quat before[SN_MAX_CHAIN_JOINTS];
        for (int i = 0; i < chain->count; i++)
            before[i] = sn_lane_rotation(pose->local, chain->joints[i]);
        step_towards_target(&work, damping);
        float now = sn_vec3_distance(tip_of(chain), target);
        if (now < miss) {
            miss = now;
            damping = sn_maxf(damping / 4, 1e-6f);
            continue;
        }
        damping *= 8;
        for (int i = 0; i < chain->count; i++)
            sn_lane_set_rotation(pose->local, chain->joints[i], before[i]);
        update_in_parent_space(chain);
    }
}

void sn_scaled_chain_end(sn_scaled_chain *chain, float weight)
{
    sn_pose *pose = chain->pose;
    for (int i = 0; i < chain->count && weight < 1; i++)
        sn_lane_set_rotation(
            pose->local, chain->joints[i],
            sn_quat_slerp(chain->posed[i], sn_lane_rotation(pose->local, chain->joints[i]), weight));
    if (parent_of(chain) != SN_NO_JOINT)
        pose->model[parent_of(chain)] = chain->parent;
    sn_pose_update_subtree(pose, chain->joints[0]);
}
