// Keeps a heavy body from rebounding off a light one.
//
// A pass changes a contact's impulse by no more than the lighter body can answer. So the impulses that stop a
// heavy load take many substeps to build up, and as many to die away, in which they would throw it back. But
// a contact that does not bounce does no work. So where an island's contacts are found to be working, all
// their impulses are scaled down together until they are not. That is an exact line search along the one
// direction in which the passes are slow. It keeps momentum and the friction cones.
#pragma once

#include "physics/solver/solver.h"

// Of an island, in one substep.
typedef struct sn_recoil {
    float work;   // each impulse times the speed at which its surfaces part
    float load;   // the greatest impulse of a patch
    float energy; // twice the kinetic energy that the impulses alone would give
} sn_recoil;

// The contacts that have SN_PATCH_MAY_RECOIL, and their bodies.
typedef struct sn_recoils {
    struct sn_recoiling_block {
        sn_block *block;
        sn_recoil *sums[SN_LANES]; // of each lane's island; NULL if it is in none
        bool is_of_one_island;
    } * blocks;
    int block_count;
    int32_t *bodies; // places in the step
    int body_count;
    int32_t *islands; // their roots
    int island_count;
    const int32_t *roots; // by place: of its island
    sn_recoil *sums;      // by root
} sn_recoils;

// Once the blocks are prepared. In scratch memory.
sn_recoils sn_find_recoils(const sn_solver *solver, const sn_schedule *contacts);

// After a substep's last pass.
SN_WIDE_DECLARE(void, sn_absorb_recoils, (const sn_solver *solver, const sn_recoils *recoils));
