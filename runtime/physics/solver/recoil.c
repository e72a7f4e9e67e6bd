#include "physics/solver/recoil.h"

#include "physics/disjoint_sets.h"

sn_recoils sn_find_recoils(const sn_solver *solver, const sn_schedule *contacts)
{
    const sn_step *step = solver->step;
    sn_scratch *scratch = step->context->scratch;
    sn_recoils self = {0};
    if (!step->may_recoil)
        return self;
    self.blocks = SN_SCRATCH_NEW(scratch, struct sn_recoiling_block, contacts->block_count);
    self.bodies = SN_SCRATCH_NEW(scratch, int32_t, step->body_count);
    self.sums = SN_SCRATCH_NEW(scratch, sn_recoil, step->body_count);
    int *indices = SN_SCRATCH_NEW(scratch, int, contacts->block_count);
    int32_t *parents = sn_new_sets(scratch, step->body_count);
    bool *is_member = SN_SCRATCH_NEW_ZEROED(scratch, bool, step->body_count + 1) + 1;
    for (int block = 0; block < contacts->block_count; block++) {
        if (!(contacts->blocks[block]->features & SN_PATCH_MAY_RECOIL))
            continue;
        indices[self.block_count] = block;
        self.blocks[self.block_count++].block = contacts->blocks[block];
        for (int i = contacts->block_starts[block]; i < contacts->block_starts[block + 1]; i++) {
            const sn_constraint *at = &contacts->sorted[i];
            if (!(at->features & SN_PATCH_MAY_RECOIL))
                continue;
            is_member[at->a] = is_member[at->b] = true;
            if ((at->a | at->b) >= 0)
                sn_join_sets(parents, at->a, at->b);
        }
    }
    sn_flatten_sets(parents, step->body_count);
    self.roots = parents;
    for (int i = 0; i < self.block_count; i++) {
        const sn_constraint *at = &contacts->sorted[contacts->block_starts[indices[i]]];
        for (int lane = 0; lane < self.blocks[i].block->count; lane++, at++)
            self.blocks[i].sums[lane] =
                at->features & SN_PATCH_MAY_RECOIL ? &self.sums[parents[sn_maxi(at->a, at->b)]] : NULL;
    }
    for (int i = 0; i < step->body_count; i++)
        if (is_member[i])
            self.bodies[self.body_count++] = i;
    return self;
}
