// Which joints and contacts make up each machine.
#pragma once

#include "physics/solver/machine/machine.h"

typedef struct sn_machine {
    const sn_constraint **links; // its joints in the order of their creation, and then its patches
    sn_edge *edges;              // by link: the nodes of a and b
    int joint_count, link_count;
    int32_t *bodies; // by node: the solver's
    int node_count;
} sn_machine;

// What a body's machine may have, as the price of factoring it comes out.
typedef enum sn_allowance {
    SN_WITH_GUESTS, // patches that bring in other dynamic bodies
    SN_ALONE,
    SN_WHEELS_ONLY, // its other joints are iterated
} sn_allowance;

typedef struct sn_grouping {
    sn_machine *machines;
    int count;
    sn_constraint_list joints, contacts; // in no machine
} sn_grouping;

// `allowances` are by awake body. Those of an island with far too many loops are lowered here.
sn_grouping sn_group_machines(const sn_step *step, uint8_t *allowances);

// And the same number of nodes.
bool sn_have_same_joints(const sn_machine *a, const sn_machine *b);
uint64_t sn_hash_joints(const sn_machine *machine);

// A machine's patches are in the order of this.
static inline uint64_t sn_key_of_edge(sn_edge edge)
{
    return (uint64_t)(uint32_t)edge.a << 32 | (uint32_t)edge.b;
}

// Makes machines with the same joints alike, by adding absent patches: their item is SN_NONE.
void sn_pad_machines(sn_scratch *scratch, const sn_grouping *grouping);
