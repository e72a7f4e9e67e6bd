// Solves the islands of each refinement as a step of their own, and gathers the results. See refinement.h.
#include "core/scratch.h"
#include "physics/solver/refinement.h"
#include "physics/solver/solver.h"

typedef struct tier {
    sn_step step;
    const uint8_t *levels; // by the whole step's bodies
    int32_t *places;       // likewise: where each is in the tier. Index -1 is for what does not move
} tier;

static bool belongs(const tier *self, const sn_constraint *constraint)
{
    return self->levels[sn_maxi(constraint->a, constraint->b)] == self->step.refinement;
}

static sn_constraint_list pick(const tier *self, sn_constraint_list all)
{
    sn_constraint_list picked = {
        SN_SCRATCH_NEW(self->step.world->context->scratch, sn_constraint, all.count)};
    for (int i = 0; i < all.count; i++) {
        sn_constraint at = all.items[i];
        if (!belongs(self, &at))
            continue;
        at.a = self->places[at.a];
        at.b = self->places[at.b];
        picked.items[picked.count++] = at;
    }
    return picked;
}

// Colours are given out in order, so this leaves the contacts that are apart in blocks that can doze.
static void put_working_first(sn_step *step)
{
    sn_constraint *items = step->contacts.items;
    for (int i = 0, working = 0; i < step->contacts.count; i++) {
        sn_constraint at = items[i];
        if (!sn_is_contact_working(step, &at))
            continue;
        items[i] = items[working];
        items[working++] = at;
    }
}

// Between steps, the impulses are those of one of the world's own substeps.
static void convert_impulses(const sn_step *step, int from, int to)
{
    float by = (float)(1 << from) / (float)(1 << to);
    for (int i = 0; i < step->joints.count; i++)
        sn_refine_joint(step->world, &step->world->joints.items[step->joints.items[i].item], from, to);
    for (int i = 0; i < step->contacts.count; i++) {
        sn_patch *patch = &step->world->patches.items[step->contacts.items[i].item];
        for (int k = 0; k < SN_MANIFOLD_MAX_POINTS; k++)
            patch->impulses[k] *= by;
        patch->friction_impulse = sn_vec3_scale(patch->friction_impulse, by);
        patch->rolling_impulse = sn_vec3_scale(patch->rolling_impulse, by);
        patch->twist_impulse *= by;
    }
}

static void solve_tier(sn_step *whole, const uint8_t *levels, int level)
{
    sn_scratch *scratch = whole->world->context->scratch;
    size_t mark = sn_scratch_mark(scratch);
    tier self = {*whole, levels, SN_SCRATCH_NEW(scratch, int32_t, whole->body_count + 1) + 1};
    sn_step *step = &self.step;
    step->refinement = level;
    step->body_count = step->awake_count = 0;
    step->bodies = SN_SCRATCH_NEW(scratch, uint32_t, whole->body_count);
    self.places[-1] = -1;
    for (int i = 0; i < whole->body_count; i++) {
        if (levels[i] != level)
            continue;
        self.places[i] = step->body_count;
        step->awake_count += i < whole->awake_count;
        step->bodies[step->body_count++] = whole->bodies[i];
    }
    step->contacts = pick(&self, whole->contacts);
    step->bouncy = pick(&self, whole->bouncy);
    step->joints = pick(&self, whole->joints);

    put_working_first(step);
    convert_impulses(step, 0, level);
    sn_solve(step);
    convert_impulses(step, level, 0);
    for (int i = 0; i < whole->body_count; i++)
        if (levels[i] == level)
            whole->solved[i] = step->solved[self.places[i]];
    sn_scratch_release(scratch, mark);
}

static sn_constraint_list unrefined(const sn_step *step, const uint8_t *levels, sn_constraint_list all)
{
    sn_constraint_list kept = {SN_SCRATCH_NEW(step->world->context->scratch, sn_constraint, all.count)};
    for (int i = 0; i < all.count; i++) {
        kept.items[kept.count] = all.items[i];
        kept.count += levels[sn_maxi(all.items[i].a, all.items[i].b)] == 0;
    }
    return kept;
}

void sn_solve_islands(sn_step *step)
{
    const uint8_t *levels = sn_choose_refinements(step);
    if (!levels) {
        sn_solve(step);
        return;
    }
    // Most bodies are in the first tier, so it keeps the step's own numbering. The others fall freely in it,
    // and their results are then replaced.
    sn_step first = *step;
    first.contacts = unrefined(step, levels, step->contacts);
    first.bouncy = unrefined(step, levels, step->bouncy);
    first.joints = unrefined(step, levels, step->joints);
    sn_solve(&first);
    step->solved = first.solved;

    unsigned in_use = 0;
    for (int i = 0; i < step->body_count; i++)
        in_use |= 1U << levels[i];
    for (int level = 1; in_use >> level; level++)
        if (in_use >> level & 1)
            solve_tier(step, levels, level);
}
