#include "physics/solver/recoil.h"

#include "core/scratch.h"

// Also marks the roots of its lanes' islands.
static struct sn_recoiling_block list_sums(const sn_recoils *self, const sn_schedule *contacts, int index,
                                           bool *recoils)
{
    struct sn_recoiling_block listed = {contacts->blocks[index], .is_of_one_island = true};
    const sn_constraint *at = &contacts->sorted[contacts->block_starts[index]];
    for (int lane = 0; lane < listed.block->count; lane++, at++) {
        if (at->features & SN_PATCH_MAY_RECOIL) {
            int32_t root = self->roots[sn_maxi(at->a, at->b)];
            listed.sums[lane] = &self->sums[root];
            recoils[root] = true;
        }
        listed.is_of_one_island &= listed.sums[lane] == listed.sums[0];
    }
    return listed;
}

sn_recoils sn_find_recoils(const sn_solver *solver, const sn_schedule *contacts)
{
    const sn_step *step = solver->step;
    sn_scratch *scratch = step->context->scratch;
    sn_recoils self = {.roots = step->islands};
    if (!step->may_recoil)
        return self;
    self.blocks = SN_SCRATCH_NEW(scratch, struct sn_recoiling_block, contacts->block_count);
    self.bodies = SN_SCRATCH_NEW(scratch, int32_t, step->body_count);
    self.islands = SN_SCRATCH_NEW(scratch, int32_t, step->body_count);
    self.sums = SN_SCRATCH_NEW(scratch, sn_recoil, step->body_count);
    bool *recoils = SN_SCRATCH_NEW_ZEROED(scratch, bool, step->body_count);
    for (int i = 0; i < contacts->block_count; i++)
        if (contacts->blocks[i]->features & SN_PATCH_MAY_RECOIL)
            self.blocks[self.block_count++] = list_sums(&self, contacts, i, recoils);
    for (int i = 0; i < step->body_count; i++) {
        if (recoils[self.roots[i]])
            self.bodies[self.body_count++] = i;
        if (recoils[i])
            self.islands[self.island_count++] = i;
    }
    return self;
}
