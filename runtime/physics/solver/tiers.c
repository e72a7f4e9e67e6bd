// Sorts a step's islands into tiers, solves each tier as a step of its own, and gathers the results.
//
// There is a tier for each refinement (see refinement.h), and all threads share its work. But a tier of many
// islands would outgrow the cache, and pass from core to core in each substep. So small islands are packed
// into further tiers, called pieces, each of which has one refinement and is solved by one thread from start
// to end. Large islands are solved one after another, by all threads.
#include "core/jobs.h"
#include "core/prefetch.h"
#include "core/scratch.h"
#include "physics/solver/refinement.h"
#include "physics/solver/wavefront.h"

enum { LEVELS = 16 }; // more than there are refinements. These are the first tiers
enum { LEAST_PIECE_JOINTS = 64, MANY_JOINTS = 320, MOST_PIECE_JOINTS = 400, MOST_PIECE_BODIES = 1000 };
// Counts of contacts and iterated joints, which take about 400 bytes each.
enum { LEAST_PIECE_CONTACTS = 1024, MOST_PIECE_CONTACTS = 2048, MANY_CONSTRAINTS = 4096 };
// A refined island passes over its contacts more often, so fewer are worth a piece.
enum { LEAST_REFINED_CONTACTS = 256 };

typedef struct tiers {
    sn_step *whole;
    const uint8_t *levels; // by body; NULL if no island is refined
    sn_step *steps;
    int count;
    int first_piece;   // the tiers before it are shared by all threads
    int32_t *of_body;  // the tier that each of the whole step's bodies is in
    int32_t *places;   // and where. Index -1 is for what does not move
    int32_t **members; // by tier: the reverse of `places`
} tiers;

typedef struct census {
    int bodies, joints, jointed_bodies, contacts;
} census;

static int32_t some_body(const sn_constraint *constraint)
{
    return sn_maxi(constraint->a, constraint->b);
}

static int level_of(const tiers *self, int32_t body)
{
    return self->levels ? self->levels[body] : 0;
}

// By root, without their constraints. Also writes the most bodies that one has.
static census *count_bodies(const sn_step *step, const int32_t *roots, int *most)
{
    census *islands = SN_SCRATCH_NEW_ZEROED(step->context->scratch, census, step->body_count);
    *most = 0;
    for (int i = 0; i < step->body_count; i++)
        *most = sn_maxi(*most, ++islands[roots[i]].bodies);
    return islands;
}

static void count_contacts(const sn_step *step, const int32_t *roots, census *islands)
{
    for (int i = 0; i < step->contacts.count; i++)
        islands[roots[some_body(&step->contacts.items[i])]].contacts++;
}

static void count_joints(const sn_step *step, const int32_t *roots, census *islands)
{
    bool *is_jointed = SN_SCRATCH_NEW_ZEROED(step->context->scratch, bool, step->body_count + 1) + 1;
    sn_constraint_list joints = step->joints;
    for (const sn_constraint *at = joints.items; at < joints.items + joints.count; at++) {
        islands[roots[some_body(at)]].joints++;
        is_jointed[at->a] = is_jointed[at->b] = true;
    }
    for (int i = 0; i < step->body_count; i++)
        islands[roots[i]].jointed_bodies += is_jointed[i];
}

typedef enum size_class { LARGE, SMALL_MACHINE, SMALL_HEAP } size_class;

static size_class class_of(census island)
{
    if (island.bodies >= MOST_PIECE_BODIES || island.joints >= MOST_PIECE_JOINTS ||
        island.contacts >= MOST_PIECE_CONTACTS)
        return LARGE;
    return island.joints > 0 ? SMALL_MACHINE : SMALL_HEAP;
}

// A free tree has one body more than it has joints, so a piece of those ends where its batches are full.
static bool is_full(census tier, size_class size, int level)
{
    if (size == LARGE)
        return tier.contacts + tier.joints >= MANY_CONSTRAINTS;
    return tier.joints >= MOST_PIECE_JOINTS || tier.bodies >= MOST_PIECE_BODIES ||
           (size == SMALL_HEAP && tier.contacts >= (level ? LEAST_REFINED_CONTACTS : LEAST_PIECE_CONTACTS)) ||
           (tier.joints >= LEAST_PIECE_JOINTS && (tier.jointed_bodies - tier.joints) % SN_LANES == 0);
}

// Moves the islands of one class into new tiers, each of one refinement.
static void pack(tiers *self, const int32_t *roots, const census *islands, size_class size)
{
    census filling[LEVELS] = {0};
    int32_t numbers[LEVELS];
    for (int i = 0; i < self->whole->body_count; i++) {
        if (roots[i] != i) {
            self->of_body[i] = self->of_body[roots[i]];
        } else if (class_of(islands[i]) == size) {
            int level = level_of(self, i);
            census island = islands[i], tier = filling[level];
            if (tier.bodies == 0 || is_full(tier, size, level)) {
                numbers[level] = self->count++;
                tier = (census){0};
            }
            filling[level] =
                (census){tier.bodies + island.bodies, tier.joints + island.joints,
                         tier.jointed_bodies + island.jointed_bodies, tier.contacts + island.contacts};
            self->of_body[i] = numbers[level];
        }
    }
}

static bool has_many_joints(const sn_step *step)
{
    return step->joints.count >= MANY_JOINTS;
}

static bool has_many_constraints(const sn_step *step)
{
    return step->contacts.count + step->joints.count >= MANY_CONSTRAINTS;
}

static bool may_fill_refined_pieces(const tiers *self)
{
    return self->levels && self->whole->contacts.count >= 2 * LEAST_REFINED_CONTACTS;
}

// Whether there is work to do beside the island that has the most.
static bool is_work_spread(const tiers *self, const census *islands)
{
    int64_t total = 0, most = 0;
    for (int i = 0; i < self->whole->body_count; i++) {
        int64_t work = (int64_t)islands[i].contacts << level_of(self, i);
        total += work;
        most = work > most ? work : most;
    }
    return 4 * most < 3 * total;
}

static void pack_islands(tiers *self)
{
    sn_step *step = self->whole;
    const int32_t *roots = sn_find_islands(step);
    int largest;
    census *islands = count_bodies(step, roots, &largest);
    if (largest == step->body_count)
        return;
    // Beside one great island, the rest pay for being sorted out only if they could keep it from a wavefront.
    bool packs_all =
        step->contacts.count + step->joints.count >= SN_LEAST_WAVEFRONT_CONSTRAINTS ||
        (4 * largest < 3 * step->body_count && (has_many_constraints(step) || may_fill_refined_pieces(self)));
    if (packs_all)
        count_contacts(step, roots, islands);
    if (packs_all && !has_many_constraints(step))
        packs_all = is_work_spread(self, islands);
    if (!packs_all && !has_many_joints(step))
        return;
    count_joints(step, roots, islands);
    if (packs_all)
        pack(self, roots, islands, LARGE);
    self->first_piece = self->count;
    pack(self, roots, islands, SMALL_MACHINE);
    if (packs_all)
        pack(self, roots, islands, SMALL_HEAP);
}

// If most bodies are in the first tier, it keeps the step's own numbering. The others fall freely in it, and
// their results are then replaced. Returns whether it does.
static bool deal_bodies(tiers *self)
{
    const sn_step *whole = self->whole;
    sn_scratch *scratch = whole->context->scratch;
    self->steps = SN_SCRATCH_NEW(scratch, sn_step, self->count);
    self->members = SN_SCRATCH_NEW(scratch, int32_t *, self->count);
    self->places = SN_SCRATCH_NEW(scratch, int32_t, whole->body_count + 1) + 1;
    self->places[-1] = -1;
    int32_t **islands = SN_SCRATCH_NEW(scratch, int32_t *, self->count);
    int *counts = SN_SCRATCH_NEW_ZEROED(scratch, int, self->count);
    for (int i = 0; i < whole->body_count; i++)
        counts[self->of_body[i]]++;
    bool keeps_numbering = 2 * counts[0] > whole->body_count;
    for (int tier = 0; tier < self->count; tier++) {
        sn_step *step = &self->steps[tier];
        *step = *whole;
        if (tier == 0 && keeps_numbering)
            continue;
        step->body_count = step->awake_count = 0;
        step->bodies = SN_SCRATCH_NEW(scratch, uint32_t, counts[tier]);
        step->swerves = whole->swerves ? SN_SCRATCH_NEW(scratch, sn_vec3, counts[tier]) : NULL;
        self->members[tier] = SN_SCRATCH_NEW(scratch, int32_t, counts[tier]);
        step->islands = islands[tier] = SN_SCRATCH_NEW(scratch, int32_t, counts[tier]);
    }
    for (int i = 0; i < whole->body_count; i++) {
        int tier = self->of_body[i];
        sn_step *step = &self->steps[tier];
        self->places[i] = i;
        if (tier == 0 && keeps_numbering)
            continue;
        self->places[i] = step->body_count;
        self->members[tier][step->body_count] = i;
        islands[tier][step->body_count] = self->places[whole->islands[i]];
        step->refinement = level_of(self, i);
        step->awake_count += i < whole->awake_count;
        if (whole->swerves)
            step->swerves[step->body_count] = whole->swerves[i];
        step->bodies[step->body_count++] = whole->bodies[i];
    }
    return keeps_numbering;
}

static sn_constraint_list *list_of(sn_step *step, size_t offset)
{
    return (sn_constraint_list *)((char *)step + offset);
}

// The offset is that of one of a step's lists.
static void deal_constraints(const tiers *self, size_t offset)
{
    sn_scratch *scratch = self->whole->context->scratch;
    sn_constraint_list all = *list_of(self->whole, offset);
    int *counts = SN_SCRATCH_NEW_ZEROED(scratch, int, self->count);
    for (int i = 0; i < all.count; i++)
        counts[self->of_body[some_body(&all.items[i])]]++;
    for (int tier = 0; tier < self->count; tier++)
        *list_of(&self->steps[tier], offset) =
            (sn_constraint_list){SN_SCRATCH_NEW(scratch, sn_constraint, counts[tier])};
    for (int i = 0; i < all.count; i++) {
        sn_constraint at = all.items[i];
        sn_constraint_list *list = list_of(&self->steps[self->of_body[some_body(&at)]], offset);
        at.a = self->places[at.a];
        at.b = self->places[at.b];
        list->items[list->count++] = at;
    }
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
        patch->twist_impulse *= by;
        if (step->contacts.items[i].features & SN_PATCH_RESISTS_ROLLING)
            patch->rolling_impulse = sn_vec3_scale(patch->rolling_impulse, by);
    }
}

static void solve_tier(const tiers *self, int tier, const sn_context *context)
{
    sn_step *step = &self->steps[tier];
    if (step->body_count == 0)
        return;
    size_t mark = sn_scratch_mark(context->scratch);
    step->context = context;
    if (step->refinement > 0) {
        put_working_first(step);
        convert_impulses(step, 0, step->refinement);
    }
    sn_solve(step);
    if (step->refinement > 0)
        convert_impulses(step, step->refinement, 0);
    for (int i = 0; i < step->body_count; i++)
        self->whole->solved[self->members[tier][i]] = step->solved[i];
    sn_scratch_release(context->scratch, mark);
}

// All at once, since the solver would otherwise wait for them one by one.
SN_FETCHES void fetch_records(const sn_step *piece)
{
    const sn_world *world = piece->world;
    for (int i = 0; i < piece->body_count; i++)
        sn_prefetch_far(&world->bodies.items[piece->bodies[i]], offsetof(sn_body, previous));
    for (int i = 0; i < piece->joints.count; i++)
        sn_prefetch_far(&world->joints.items[piece->joints.items[i].item], offsetof(sn_joint, options));
    for (int i = 0; i < piece->contacts.count; i++)
        sn_prefetch_far(&world->patches.items[piece->contacts.items[i].item], offsetof(sn_patch, turned));
}

static void solve_pieces(void *data, int begin, int end, int worker)
{
    const tiers *self = data;
    const sn_context *shared = self->whole->context;
    // The shared scratch memory is idle meanwhile, and steps with no pieces have made its pages resident.
    sn_scratch *scratch = worker == 0 ? shared->scratch : shared->worker_scratch[worker];
    sn_context alone = {.threads = 1, .simd = shared->simd, .scratch = scratch};
    for (int tier = self->first_piece + begin; tier < self->first_piece + end; tier++) {
        fetch_records(&self->steps[tier]);
        solve_tier(self, tier, &alone);
    }
}

void sn_solve_islands(sn_step *step)
{
    const sn_context *context = step->context;
    tiers self = {step, sn_choose_refinements(step), .count = LEVELS, .first_piece = LEVELS};
    bool is_large = has_many_joints(step) || has_many_constraints(step) || may_fill_refined_pieces(&self);
    if (self.levels || is_large) {
        self.of_body = SN_SCRATCH_NEW(context->scratch, int32_t, step->body_count);
        for (int i = 0; i < step->body_count; i++)
            self.of_body[i] = level_of(&self, i);
    }
    if (is_large)
        pack_islands(&self);
    if (!self.levels && self.count == LEVELS) {
        sn_solve(step);
        return;
    }
    bool keeps_numbering = deal_bodies(&self);
    deal_constraints(&self, offsetof(sn_step, contacts));
    deal_constraints(&self, offsetof(sn_step, bouncy));
    deal_constraints(&self, offsetof(sn_step, joints));
    if (keeps_numbering)
        sn_solve(&self.steps[0]);
    step->solved = keeps_numbering ? self.steps[0].solved
                                   : SN_SCRATCH_NEW(context->scratch, sn_solver_body, step->body_count);
    for (int tier = keeps_numbering; tier < self.first_piece; tier++)
        solve_tier(&self, tier, context);
    sn_jobs_for(context->jobs, self.count - self.first_piece, 1, solve_pieces, &self);
}
