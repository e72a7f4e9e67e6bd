// IK on a chain that a non-uniform scale distorts, so that its bones are not rigid in model space. Scale
// above the chain is avoided, by solving in the space of the root's parent. Scale inside it is left to a
// refinement on the joints' true matrices.
#pragma once

#include <sinew/animation/ik.h>

typedef struct sn_scaled_chain {
    sn_pose *pose;
    int count;
    int joints[SN_MAX_CHAIN_JOINTS];    // from the root to the tip
    sn_quat posed[SN_MAX_CHAIN_JOINTS]; // their local rotations before solving
    sn_joint_matrix parent;             // in model space
    sn_mat3 to_parent;
} sn_scaled_chain;

// Returns false, and does nothing, unless the chain is distorted. Else the chain's matrices are in the space
// of its parent until sn_scaled_chain_end.
bool sn_scaled_chain_begin(sn_scaled_chain *chain, sn_pose *pose, int root, int tip);

// From model space to the parent's.
sn_vec3 sn_scaled_chain_point(const sn_scaled_chain *chain, sn_vec3 point);

// After a solver that takes bones to be rigid: closes the gap that it left. If `middle` is a joint, only that
// and the root turn.
void sn_scaled_chain_refine(sn_scaled_chain *chain, sn_vec3 target, int middle, const sn_ik_limit *limits,
                            int limit_count);

// Keeps `weight` of the solution, and brings the pose's model space up to date.
void sn_scaled_chain_end(sn_scaled_chain *chain, float weight);
