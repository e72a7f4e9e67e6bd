// Colours the constraints afresh every step, greedily, so that those of one colour share no body and can be
// solved side by side: in the lanes of a block, and on several threads.
#include "core/scratch.h"
#include "physics/solver/solver.h"

enum { COLORS = 32, KINDS = 8 };
enum { CACHED_BYTES = 512 << 10 }; // of blocks: what a core's own cache can be trusted to keep

typedef struct coloring {
    sn_schedule *schedule;
    uint32_t *taken; // for each body, a bit for each colour; index -1 is for what does not move
    uint8_t *keys;
    int sorted_count;
} coloring;

static void cut_into_blocks(coloring *self, int begin, int end)
{
    sn_schedule *schedule = self->schedule;
    schedule->color_starts[schedule->color_count++] = schedule->block_count;
    for (int i = begin; i < end;) {
        int first = i;
        schedule->starts_color[schedule->block_count] = first == begin;
        schedule->block_starts[schedule->block_count++] = first;
        i = sn_mini(first + SN_LANES, end);
        while (schedule->kernels->are_for_joints &&
               schedule->sorted[i - 1].kind != schedule->sorted[first].kind)
            i--;
    }
}

// Schedules all that fits in one more set of colours. Moves the rest to the front of `left`, and returns how
// many.
static int color_round(coloring *self, const sn_constraint *items, int count, sn_constraint *left)
{
    int starts[COLORS * KINDS + 1] = {0};
    uint32_t *taken = self->taken, used = 0;
    uint8_t *restrict keys = self->keys;
    unsigned features = 0;
    for (int i = 0; i < count; i++) {
        sn_constraint at = items[i];
        taken[-1] = 0;
        // The last colour is never given out: its last key marks what did not fit.
        uint32_t free_colors = ~(taken[at.a] | taken[at.b]) & INT32_MAX, bit = free_colors & -free_colors;
        int key = bit ? __builtin_ctz(bit) * KINDS + (KINDS - 1 - at.kind) : UINT8_MAX;
        taken[at.a] |= bit;
        taken[at.b] |= bit;
        keys[i] = (uint8_t)key;
        starts[key + 1]++;
        used |= bit;
        features |= at.features;
    }
    self->schedule->features |= features;
    starts[0] = self->sorted_count;
    for (int key = 1; key <= __builtin_ctz(~used) * KINDS; key++)
        starts[key] += starts[key - 1];

    int begin = self->sorted_count, left_count = 0;
    sn_constraint *sorted = self->schedule->sorted;
    for (int i = 0; i < count; i++) {
        if (keys[i] == UINT8_MAX)
            left[left_count++] = items[i];
        else
            sorted[starts[keys[i]]++] = items[i];
    }
    self->sorted_count += count - left_count;
    for (int color = 0; color < COLORS && begin < self->sorted_count; color++) {
        int end = starts[color * KINDS + KINDS - 1];
        cut_into_blocks(self, begin, end);
        begin = end;
    }
    for (int i = 0; i < left_count; i++)
        self->taken[left[i].a] = self->taken[left[i].b] = 0;
    return left_count;
}

sn_schedule sn_color_constraints(sn_scratch *scratch, int body_count, sn_constraint_list list,
                                 const sn_constraint_kernels *kernels)
{
    sn_schedule schedule = {kernels};
    if (list.count == 0)
        return schedule;
    schedule.sorted = SN_SCRATCH_NEW(scratch, sn_constraint, list.count);
    schedule.color_starts = SN_SCRATCH_NEW(scratch, int, list.count + 1);
    schedule.starts_color = SN_SCRATCH_NEW(scratch, bool, list.count);
    schedule.block_starts = SN_SCRATCH_NEW(scratch, int, list.count + 1);

    size_t mark = sn_scratch_mark(scratch);
    coloring self = {&schedule, SN_SCRATCH_NEW_ZEROED(scratch, uint32_t, body_count + 1) + 1,
                     SN_SCRATCH_NEW(scratch, uint8_t, list.count)};
    sn_constraint *left = SN_SCRATCH_NEW(scratch, sn_constraint, list.count);
    for (int count = color_round(&self, list.items, list.count, left); count > 0;)
        count = color_round(&self, left, count, left);
    schedule.color_starts[schedule.color_count] = schedule.block_count;
    schedule.block_starts[schedule.block_count] = list.count;
    sn_scratch_release(scratch, mark);
    schedule.blocks = SN_SCRATCH_NEW(scratch, sn_block *, schedule.block_count);
    return schedule;
}

size_t sn_block_size(const sn_schedule *schedule, int index)
{
    return schedule->kernels->block_size(schedule->sorted[schedule->block_starts[index]].kind,
                                         schedule->features);
}

sn_schedule sn_schedule_constraints(const sn_step *step, sn_constraint_list list,
                                    const sn_constraint_kernels *kernels)
{
    sn_scratch *scratch = step->context->scratch;
    sn_schedule schedule = sn_color_constraints(scratch, step->body_count, list, kernels);
    size_t mark = sn_scratch_mark(scratch);
    for (int i = 0; i < schedule.block_count; i++)
        schedule.blocks[i] = sn_scratch_alloc(scratch, sn_block_size(&schedule, i));
    schedule.outgrows_cache = sn_scratch_mark(scratch) - mark > CACHED_BYTES;
    return schedule;
}
