// A line of joints lifted out of a pose, for a solver to turn within their limits.
#pragma once

#include <sinew/animation/ik.h>

typedef struct sn_link {
    int joint;
    const sn_ik_limit *limit; // or NULL
    sn_vec3 bone;             // to the next link, in this one's space
    sn_quat rest, posed;      // local: in the skeleton, and before solving
    sn_quat local;
    sn_vec3 position; // model space
    sn_quat rotation;
} sn_link;

typedef struct sn_chain {
    sn_quat base; // the model rotation of the first link's parent
    int count;    // the tip included
    float length;
    bool has_limits;
    sn_link links[SN_MAX_CHAIN_JOINTS];
} sn_chain;

// The nearest local rotation that a limit, which may be NULL, allows.
sn_quat sn_within_limit(const sn_ik_limit *limit, sn_quat rest, sn_quat local);

// Returns false if the tip is not below the root, or too far below. Joints are brought within their limits.
bool sn_chain_read(sn_chain *chain, const sn_pose *pose, int root, int tip, const sn_ik_limit *limits,
                   int limit_count);

// Writes the first `count` links back, `weight` of the way from where they were.
void sn_chain_write(sn_chain *chain, sn_pose *pose, int count, float weight);

// Turns a link in model space, as far as its limit allows. Those after it wait for sn_chain_update.
void sn_chain_turn(sn_chain *chain, int link, sn_quat turn);

// The turn that a link's joint can make which best carries one direction to another.
sn_quat sn_link_aim(const sn_link *link, sn_vec3 from, sn_vec3 to);

// Works out model space for the links from `first` to `last`.
void sn_chain_update(sn_chain *chain, int first, int last);

static inline sn_vec3 sn_chain_tip(const sn_chain *chain)
{
    return chain->links[chain->count - 1].position;
}
