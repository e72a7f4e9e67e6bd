// See wavefront.h.
#include "physics/solver/wavefront.h"

#include "core/jobs.h"
#include "core/prefetch.h"
#include "core/scratch.h"
#include "physics/solver/slabs.h"

#define MOST_IN_USE 0.67f // the share of the bodies beyond which there is too little to gain

enum { JOINTS, CONTACTS };
enum { STAGES_PER_SUBSTEP = 7, OTHER_STAGES = 4 }; // at most

// Those from FIRST_PASS on are passes over constraints.
typedef enum task { LOAD, MOVE, UNLOAD, FIRST_PASS, PASS, LAST_PASS } task;

// Roughly, with the work on bodies that goes with each.
static const int COSTS[] = {[FIRST_PASS] = 5, [PASS] = 2, [LAST_PASS] = 4};

typedef struct stage {
    task task;
    int substep;
    int list;
    sn_block_kernel *kernel;
    void (*body_kernel)(const sn_solver *solver, int begin, int end);
    int lag; // slabs behind the front
} stage;

typedef struct wavefront {
    const sn_step *whole;
    const sn_constraint_list *lists;
    const sn_constraint_kernels *kernels[2];
    stage *stages;
    int stage_count, pass_count;
    int run_starts[SN_MAX_THREADS + 1]; // in `stages`
    int run_count;

    sn_slabs slabs;
    sn_schedule (*schedules)[2]; // by slab
    int32_t *places;             // in the window, of each of the whole's bodies. Index -1 is -1
    // The slabs that are in use, as a step with a slot of bodies for each.
    sn_step window;
    sn_solver solver;
    int slot_count, slot_size;
    sn_solver_body *as_loaded;
    sn_rods *rods; // by slot
    int front;
} wavefront;

static void add_stage(wavefront *self, stage added)
{
    if (added.task >= FIRST_PASS && self->lists[added.list].count == 0)
        return;
    self->pass_count += added.task >= FIRST_PASS;
    added.lag = self->pass_count;
    self->stages[self->stage_count++] = added;
}

// The order is that of solver.c.
static void list_stages(wavefront *self)
{
    const sn_body_kernels *bodies = SN_WIDE_PICK(self->whole->context->simd, sn_integrators);
    const sn_constraint_kernels *const *kernels = self->kernels;
    int substeps = self->solver.substeps;
    self->stages =
        SN_SCRATCH_NEW(self->whole->context->scratch, stage, STAGES_PER_SUBSTEP * substeps + OTHER_STAGES);
    add_stage(self, (stage){LOAD});
    for (int substep = 0; substep < substeps; substep++) {
        add_stage(self, (stage){MOVE, substep, .body_kernel = bodies->integrate_velocities});
        for (int list = 0; list < 2 && substep == 0; list++)
            add_stage(self, (stage){FIRST_PASS, substep, list});
        add_stage(self, (stage){PASS, substep, JOINTS, kernels[JOINTS]->solve});
        add_stage(self, (stage){PASS, substep, JOINTS, kernels[JOINTS]->tighten});
        add_stage(self, (stage){PASS, substep, CONTACTS, kernels[CONTACTS]->solve});
        add_stage(self, (stage){MOVE, substep, .body_kernel = bodies->integrate_positions});
        for (int list = 0; list < 2; list++)
            add_stage(self, (stage){substep + 1 < substeps ? PASS : LAST_PASS, substep, list,
                                    kernels[list]->relax});
    }
    add_stage(self, (stage){UNLOAD});
}

// A run begins with a pass, once the runs before it have their share of the cost.
static void split_into_runs(wavefront *self)
{
    int threads = self->whole->context->threads, total = 0, done = 0;
    for (int i = 0; i < self->stage_count; i++)
        total += COSTS[self->stages[i].task];
    self->run_count = 1;
    for (int i = 0; i < self->stage_count; i++) {
        int cost = COSTS[self->stages[i].task];
        if (cost > 0 && done > 0 && (done + cost / 2) * threads > total * self->run_count)
            self->run_starts[self->run_count++] = i;
        self->stages[i].lag += self->run_count - 1;
        done += cost;
    }
    self->run_starts[self->run_count] = self->stage_count;
}

static int first_place(const wavefront *self, int slab)
{
    return slab % self->slot_count * self->slot_size;
}

static void open_window(wavefront *self)
{
    const sn_step *whole = self->whole;
    sn_scratch *scratch = whole->context->scratch;
    self->slot_count = self->stages[self->stage_count - 1].lag + 1;
    self->slot_size = sn_blocks_for(self->slabs.most_members) * SN_LANES;
    int size = self->slot_count * self->slot_size;
    self->window = (sn_step){.world = whole->world,
                             .context = whole->context,
                             .dt = whole->dt,
                             .contacts.count = whole->contacts.count,
                             .bodies = SN_SCRATCH_NEW(scratch, uint32_t, size),
                             .body_count = size,
                             .awake_count = size,
                             .is_jointed = SN_SCRATCH_NEW(scratch, bool, size),
                             .strains = SN_SCRATCH_NEW(scratch, float, size),
                             .swerves = self->whole->swerves ? SN_SCRATCH_NEW(scratch, sn_vec3, size) : NULL,
                             .solved = SN_SCRATCH_NEW(scratch, sn_solver_body, size)};
    self->solver.step = &self->window;
    self->solver.body_blocks = SN_SCRATCH_NEW(scratch, sn_body_block, size / SN_LANES);
    self->as_loaded = SN_SCRATCH_NEW(scratch, sn_solver_body, size);
    self->rods = SN_SCRATCH_NEW(scratch, sn_rods, self->slot_count);
    for (int slot = 0; slot < self->slot_count; slot++)
        self->rods[slot].places = SN_SCRATCH_NEW(scratch, int32_t, self->slot_size);
    self->places = SN_SCRATCH_NEW(scratch, int32_t, whole->body_count + 1) + 1;
    self->places[-1] = -1;
    for (int slab = 0; slab < self->slabs.count; slab++)
        for (int i = 0, first = first_place(self, slab); i < self->slabs.items[slab].member_count; i++)
            self->places[self->slabs.items[slab].members[i]] = first + i;
}

static void color_slabs(void *data, int begin, int end, int worker)
{
    const wavefront *self = data;
    sn_scratch *scratch = self->whole->context->worker_scratch[worker];
    for (int slab = begin; slab < end; slab++) {
        for (int list = 0; list < 2; list++) {
            sn_constraint_list part = self->slabs.items[slab].lists[list];
            for (int i = 0; i < part.count; i++) {
                part.items[i].a = self->places[part.items[i].a];
                part.items[i].b = self->places[part.items[i].b];
            }
            self->schedules[slab][list] =
                sn_color_constraints(scratch, self->window.body_count, part, self->kernels[list]);
            self->schedules[slab][list].outgrows_cache = true;
        }
    }
}

// Returns the bytes that they take, and with no memory does only that.
static size_t place_blocks(const wavefront *self, int slab, char *memory)
{
    size_t used = 0;
    for (sn_schedule *at = self->schedules[slab]; at < self->schedules[slab] + 2; at++) {
        for (int i = 0; i < at->block_count; i++) {
            if (memory)
                at->blocks[i] = (sn_block *)(memory + used);
            used += (sn_block_size(at, i) + SN_CACHE_LINE - 1) / SN_CACHE_LINE * SN_CACHE_LINE;
        }
    }
    return used;
}

static void schedule_slabs(wavefront *self)
{
    const sn_context *context = self->whole->context;
    self->schedules = sn_scratch_alloc(context->scratch, (size_t)self->slabs.count * sizeof *self->schedules);
    sn_jobs_for(context->jobs, self->slabs.count, 1, color_slabs, self);
    for (int slot = 0; slot < self->slot_count; slot++) {
        size_t most = 0;
        for (int slab = slot; slab < self->slabs.count; slab += self->slot_count) {
            size_t size = place_blocks(self, slab, NULL);
            most = size > most ? size : most;
        }
        char *memory = sn_scratch_alloc(context->scratch, most);
        for (int slab = slot; slab < self->slabs.count; slab += self->slot_count)
            place_blocks(self, slab, memory);
    }
}

// The last block is filled up with copies of the last body.
static void load_slab(const wavefront *self, int slab, int begin, int end)
{
    const sn_step *whole = self->whole, *window = &self->window;
    const sn_slab *from = &self->slabs.items[slab];
    for (int i = 0, place = begin * SN_LANES; place < end * SN_LANES; i++, place++) {
        int32_t member = from->members[sn_mini(i, from->member_count - 1)];
        window->bodies[place] = whole->bodies[member];
        window->is_jointed[place] =
            whole->is_jointed && member < whole->awake_count && whole->is_jointed[member];
        window->strains[place] = window->is_jointed[place] ? whole->strains[member] : 0;
        if (whole->swerves)
            window->swerves[place] = whole->swerves[member];
    }
    SN_WIDE_PICK(whole->context->simd, sn_load_body_blocks)(&self->solver, begin, end);
    for (int place = begin * SN_LANES; place < end * SN_LANES; place++)
        self->as_loaded[place] = window->solved[place];
    sn_rods *rods = &self->rods[slab % self->slot_count];
    *rods = sn_take_rods(&self->solver, begin, end, rods->places);
}

static void unload_slab(const wavefront *self, int slab)
{
    const sn_slab *from = &self->slabs.items[slab];
    const sn_solver_body *solved = &self->window.solved[first_place(self, slab)];
    sn_swing_rods(&self->window, self->rods[slab % self->slot_count]);
    for (int i = 0; i < from->member_count; i++)
        self->whole->solved[from->members[i]] = solved[i];
}

static void run_stage(const wavefront *self, const stage *at, int slab)
{
    const sn_schedule *schedule = &self->schedules[slab][at->list];
    int begin = first_place(self, slab) / SN_LANES,
        end = begin + sn_blocks_for(self->slabs.items[slab].member_count);
    sn_solver solver = self->solver;
    solver.substep = at->substep;
    switch (at->task) {
    case LOAD:
        load_slab(self, slab, begin, end);
        break;
    case MOVE:
        at->body_kernel(&solver, begin, end);
        break;
    case UNLOAD:
        unload_slab(self, slab);
        break;
    case FIRST_PASS:
        sn_start_blocks(&solver, schedule, self->as_loaded);
        break;
    case PASS:
        at->kernel(&solver, schedule->blocks, 0, schedule->block_count);
        break;
    case LAST_PASS:
        sn_finish_blocks(&solver, schedule, 0, schedule->block_count);
        break;
    }
}

static void advance_runs(void *data, int begin, int end, int worker)
{
    (void)worker;
    const wavefront *self = data;
    for (int i = self->run_starts[begin]; i < self->run_starts[end]; i++) {
        int slab = self->front - self->stages[i].lag;
        if (slab >= 0 && slab < self->slabs.count)
            run_stage(self, &self->stages[i], slab);
    }
}

static bool has_recoils(const sn_step *step, sn_constraint_list contacts)
{
    for (int i = 0; i < contacts.count && step->may_recoil; i++)
        if (contacts.items[i].features & SN_PATCH_MAY_RECOIL)
            return true;
    return false;
}

bool sn_solve_by_wavefront(const sn_solver *solver, const sn_constraint_list lists[2])
{
    const sn_step *step = solver->step;
    const sn_context *context = step->context;
    if (lists[JOINTS].count + lists[CONTACTS].count < SN_LEAST_WAVEFRONT_CONSTRAINTS ||
        step->bouncy.count > 0 || has_recoils(step, lists[CONTACTS]))
        return false;
    sn_scratch_marks marks = sn_scratch_mark_all(context);
    wavefront self = {
        step,
        lists,
        {SN_WIDE_PICK(context->simd, sn_joint_kernels), SN_WIDE_PICK(context->simd, sn_contact_kernels)},
        .solver = *solver};
    list_stages(&self);
    self.slabs =
        sn_cut_into_slabs(step, lists, (int)(MOST_IN_USE * (float)step->body_count) / self.pass_count);
    if (self.slabs.count > 0) {
        split_into_runs(&self);
        open_window(&self);
        schedule_slabs(&self);
        for (; self.front < self.slabs.count + self.slot_count - 1; self.front++)
            sn_jobs_for(context->jobs, self.run_count, 1, advance_runs, &self);
    }
    sn_scratch_release_all(context, &marks);
    return self.slabs.count > 0;
}
