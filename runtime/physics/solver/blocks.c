// The first and last things that are done with a block of constraints, which are those that use its records.
#include "core/prefetch.h"
#include "physics/solver/solver.h"

// The part of its records that a block is prepared from, or that it is stored in.
SN_FETCHES void prefetch_records(const sn_world *world, const sn_schedule *schedule, int block,
                                 bool is_storing)
{
    if (!schedule->outgrows_cache)
        return;
    for (int i = schedule->block_starts[block]; i < schedule->block_starts[block + 1]; i++) {
        uint32_t item = schedule->sorted[i].item;
        if (!schedule->kernels->are_for_joints)
            sn_prefetch_far(&world->patches.items[item], offsetof(sn_patch, turned));
        else if (schedule->sorted[i].kind)
            sn_prefetch_far(&world->joints.items[item], offsetof(sn_joint, options));
        else if (is_storing)
            sn_prefetch_far(&world->joints.items[item].impulses, offsetof(sn_joint_impulses, lock));
        else
            sn_prefetch_far(&world->joints.items[item], offsetof(sn_joint, tuning.rate));
    }
}

static void bind_block(const sn_schedule *schedule, int index, sn_solver_body *solved)
{
    sn_block *block = schedule->blocks[index];
    const sn_constraint *first = &schedule->sorted[schedule->block_starts[index]];
    block->ground = (sn_solver_body){.turn = SN_QUAT_IDENTITY};
    int count = schedule->block_starts[index + 1] - schedule->block_starts[index];
    unsigned features = 0;
    for (int lane = 0; lane < SN_LANES; lane++) {
        sn_constraint at = lane < count ? first[lane] : (sn_constraint){first->item, -1, -1};
        block->items[lane] = at.item;
        block->a[lane] = (float *)(at.a < 0 ? &block->ground : &solved[at.a]);
        block->b[lane] = (float *)(at.b < 0 ? &block->ground : &solved[at.b]);
        block->lane_features[lane] = (uint8_t)at.features;
        features |= at.features;
    }
    block->count = (uint8_t)count;
    block->kind = first->kind;
    block->features = (uint16_t)features;
    block->is_dozing = false;
    block->starts_color = schedule->starts_color[index];
    block->fetches_ahead = schedule->outgrows_cache && index + 2 < schedule->block_count;
}

void sn_prepare_blocks(const sn_solver *solver, const sn_schedule *schedule, int begin, int end)
{
    for (int i = begin; i < end; i++) {
        if (i + 1 < end)
            prefetch_records(solver->step->world, schedule, i + 1, false);
        bind_block(schedule, i, solver->step->solved);
        schedule->kernels->prepare(solver, schedule->blocks, i, i + 1);
    }
}

static void rebind_block(const sn_schedule *schedule, int index, sn_solver_body *solved)
{
    sn_block *block = schedule->blocks[index];
    const sn_constraint *at = &schedule->sorted[schedule->block_starts[index]];
    for (int lane = 0; lane < block->count; lane++, at++) {
        block->a[lane] = (float *)(at->a < 0 ? &block->ground : &solved[at->a]);
        block->b[lane] = (float *)(at->b < 0 ? &block->ground : &solved[at->b]);
    }
}

void sn_start_blocks(const sn_solver *solver, const sn_schedule *schedule, sn_solver_body *as_loaded)
{
    for (int i = 0; i < schedule->block_count; i++) {
        if (i + 1 < schedule->block_count)
            prefetch_records(solver->step->world, schedule, i + 1, false);
        bind_block(schedule, i, as_loaded);
        schedule->kernels->prepare(solver, schedule->blocks, i, i + 1);
        rebind_block(schedule, i, solver->step->solved);
        schedule->kernels->warm_start(solver, schedule->blocks, i, i + 1);
    }
}

void sn_finish_blocks(const sn_solver *solver, const sn_schedule *schedule, int begin, int end)
{
    // Two at a time, which a pass over contacts takes together.
    for (int first = begin, after; first < end; first = after) {
        after = sn_mini(first + 2, end);
        for (int i = first; i < after; i++)
            if (i + 1 < end)
                prefetch_records(solver->step->world, schedule, i + 1, true);
        schedule->kernels->relax(solver, schedule->blocks, first, after);
        schedule->kernels->store(solver, schedule->blocks, first, after);
    }
}
