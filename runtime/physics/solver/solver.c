#include "physics/solver/solver.h"

#include "core/jobs.h"
#include "core/prefetch.h"
#include "core/scratch.h"
#include "physics/solver/machine/machine.h"
#include "physics/solver/recoil.h"

// Frequencies, as fractions of the substep rate. Iterated joints gain energy past 0.218, much as a stack of
// contacts does.
#define GROUND_STIFFNESS 0.25f
#define JOINT_STIFFNESS 0.2f
#define CONTACT_DAMPING 10.0f
#define JOINT_DAMPING 5.0f

enum { BODY_GRAIN = 32, BLOCK_GRAIN = 12 }; // blocks
enum { MOST_CHUNKS = 8 };                   // for each thread

typedef struct pass {
    const sn_solver *solver;
    const sn_schedule *schedule;
    sn_block_kernel *kernel;
    int first_block;
    void (*body_kernel)(const sn_solver *solver, int begin, int end);
} pass;

sn_softness sn_joint_softness(float h)
{
    return sn_soften(JOINT_STIFFNESS / h, JOINT_DAMPING, h);
}

static void run_bodies(void *data, int begin, int end, int worker)
{
    (void)worker;
    const pass *self = data;
    self->body_kernel(self->solver, begin, end);
}

static void run_blocks(void *data, int begin, int end, int worker)
{
    (void)worker;
    const pass *self = data;
    self->kernel(self->solver, self->schedule->blocks + self->first_block, begin, end);
}

// The part of its records that a block is prepared from, or that it is stored in.
SN_FETCHES void prefetch_records(const pass *self, int block, bool is_storing)
{
    const sn_schedule *schedule = self->schedule;
    const sn_world *world = self->solver->step->world;
    if (!schedule->outgrows_cache)
        return;
    for (int i = schedule->block_starts[block]; i < schedule->block_starts[block + 1]; i++) {
        uint32_t item = schedule->sorted[i].item;
        if (!schedule->holds_joints)
            sn_prefetch(&world->patches.items[item], offsetof(sn_patch, turned));
        else if (schedule->sorted[i].kind)
            sn_prefetch(&world->joints.items[item], offsetof(sn_joint, options));
        else if (is_storing)
            sn_prefetch(&world->joints.items[item].impulses, offsetof(sn_joint_impulses, lock));
        else
            sn_prefetch(&world->joints.items[item], offsetof(sn_joint, tuning.rate));
    }
}

static void bind_and_prepare(void *data, int begin, int end, int worker)
{
    const pass *self = data;
    for (int i = begin; i < end; i++) {
        if (i + 1 < end)
            prefetch_records(self, i + 1, false);
        sn_bind_block(self->solver->step, self->schedule, i);
        run_blocks(data, i, i + 1, worker);
    }
}

// A block's last pass also stores it, while it is still in the cache.
static void run_and_store(void *data, int begin, int end, int worker)
{
    const pass *self = data;
    const sn_schedule *schedule = self->schedule;
    for (int i = begin; i < end; i++) {
        prefetch_records(self, self->first_block + i, true);
        run_blocks(data, i, i + 1, worker);
        schedule->kernels->store(self->solver, schedule->blocks + self->first_block, i, i + 1);
    }
}

// A pass is short, so its threads should end together: their shares are equal, and each of a few chunks.
static void share_out(const sn_solver *solver, int count, int least, sn_job_fn *job, pass *data)
{
    const sn_context *context = solver->step->context;
    if (count <= least || context->threads == 1) {
        job(data, 0, count, 0);
        return;
    }
    int threads = sn_mini(context->threads, 2 * count / least);
    int chunks = threads * sn_clampi(count / (threads * least), 1, MOST_CHUNKS);
    sn_jobs_for(context->jobs, count, (count + chunks - 1) / chunks, job, data);
}

static void for_bodies(const sn_solver *solver, void (*kernel)(const sn_solver *, int, int))
{
    int blocks = (solver->step->body_count + SN_LANES - 1) / SN_LANES;
    share_out(solver, blocks, BODY_GRAIN, run_bodies, &(pass){solver, .body_kernel = kernel});
}

static void prepare_blocks(const sn_solver *solver, const sn_schedule *schedule)
{
    share_out(solver, schedule->block_count, BLOCK_GRAIN, bind_and_prepare,
              &(pass){solver, schedule, schedule->kernels->prepare});
}

static void for_colors(const sn_solver *solver, const sn_schedule *schedule, sn_block_kernel *kernel,
                       sn_job_fn *job)
{
    const int *starts = schedule->color_starts;
    for (int color = 0; color < schedule->color_count; color++)
        share_out(solver, starts[color + 1] - starts[color], BLOCK_GRAIN, job,
                  &(pass){solver, schedule, kernel, starts[color]});
}

typedef struct machine_pass {
    const sn_solver *solver;
    const sn_machines *machines;
    sn_batch_kernel *kernel;
} machine_pass;

static void run_batches(void *data, int begin, int end, int worker)
{
    (void)worker;
    const machine_pass *self = data;
    for (int i = begin; i < end; i++)
        self->kernel(self->solver, self->machines->batches[i]);
}

static void for_machines(const sn_solver *solver, const sn_machines *machines, sn_batch_kernel *kernel)
{
    sn_jobs_for(solver->step->context->jobs, machines->batch_count, 1, run_batches,
                &(machine_pass){solver, machines, kernel});
}

void sn_solve(sn_step *step)
{
    const sn_context *context = step->context;
    int substeps = step->world->def.substeps << step->refinement,
        body_blocks = (step->body_count + SN_LANES - 1) / SN_LANES;
    step->solved = SN_SCRATCH_NEW(context->scratch, sn_solver_body, body_blocks * SN_LANES);
    size_t mark = sn_scratch_mark(context->scratch);
    float h = step->dt / (float)substeps;
    sn_solver solver = {step,
                        h,
                        0,
                        sn_soften(SN_CONTACT_STIFFNESS / h, CONTACT_DAMPING, h),
                        sn_soften(GROUND_STIFFNESS / h, CONTACT_DAMPING, h),
                        sn_joint_softness(h),
                        SN_SCRATCH_NEW(context->scratch, sn_body_block, body_blocks),
                        (1 << step->refinement) / 2,
                        substeps};
    const sn_body_kernels *bodies = SN_WIDE_PICK(context->simd, sn_integrators);
    const sn_machine_kernels *exact = SN_WIDE_PICK(context->simd, sn_machine_passes);
    sn_machines machines = sn_find_machines(step);
    // Contacts come after the iterated joints, so that they have the last word.
    sn_schedule schedules[2];
    schedules[0] =
        sn_schedule_constraints(step, machines.joints, SN_WIDE_PICK(context->simd, sn_joint_kernels), false);
    schedules[1] = sn_schedule_constraints(step, machines.contacts,
                                           SN_WIDE_PICK(context->simd, sn_contact_kernels), true);
    schedules[0].holds_joints = true;
    const sn_schedule *end = schedules + 2;

    for_bodies(&solver, SN_WIDE_PICK(context->simd, sn_load_body_blocks));
    sn_rods rods = sn_take_rods(&solver);
    for (const sn_schedule *at = schedules; at < end; at++)
        prepare_blocks(&solver, at);
    for_machines(&solver, &machines, exact->prepare);
    sn_recoils recoils = sn_find_recoils(&solver, &schedules[1]);
    sn_bounce(&solver, h);
    for (; solver.substep < substeps; solver.substep++) {
        for_bodies(&solver, bodies->integrate_velocities);
        for (const sn_schedule *at = schedules; at < end && solver.substep == 0; at++)
            for_colors(&solver, at, at->kernels->warm_start, run_blocks);
        for_machines(&solver, &machines, exact->predict);
        for_colors(&solver, &schedules[0], schedules[0].kernels->solve, run_blocks);
        for_colors(&solver, &schedules[0], schedules[0].kernels->tighten, run_blocks);
        for_colors(&solver, &schedules[1], schedules[1].kernels->solve, run_blocks);
        for_machines(&solver, &machines, exact->correct);
        for_bodies(&solver, bodies->integrate_positions);
        sn_bounce(&solver, solver.substep + 1 < substeps ? h : 0);
        for (const sn_schedule *at = schedules; at < end; at++)
            for_colors(&solver, at, at->kernels->relax,
                       solver.substep + 1 < substeps ? run_blocks : run_and_store);
        SN_WIDE_PICK(context->simd, sn_absorb_recoils)(&solver, &recoils);
        for_machines(&solver, &machines, exact->follow);
    }
    sn_swing_rods(step, rods);

    sn_scratch_release(context->scratch, mark);
}
