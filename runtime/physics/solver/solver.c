#include "physics/solver/solver.h"

#include "core/jobs.h"
#include "core/scratch.h"
#include "physics/solver/machine/machine.h"
#include "physics/solver/recoil.h"
#include "physics/solver/wavefront.h"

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

static void run_prepare(void *data, int begin, int end, int worker)
{
    (void)worker;
    const pass *self = data;
    sn_prepare_blocks(self->solver, self->schedule, begin, end);
}

static void run_finish(void *data, int begin, int end, int worker)
{
    (void)worker;
    const pass *self = data;
    sn_finish_blocks(self->solver, self->schedule, self->first_block + begin, self->first_block + end);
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
    share_out(solver, sn_blocks_for(solver->step->body_count), BODY_GRAIN, run_bodies,
              &(pass){solver, .body_kernel = kernel});
}

static void prepare_blocks(const sn_solver *solver, const sn_schedule *schedule)
{
    share_out(solver, schedule->block_count, BLOCK_GRAIN, run_prepare, &(pass){solver, schedule});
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

// wavefront.c has the same passes in the same order.
static void solve_pass_by_pass(sn_solver *solver, const sn_machines *machines)
{
    const sn_step *step = solver->step;
    const sn_context *context = step->context;
    const sn_body_kernels *bodies = SN_WIDE_PICK(context->simd, sn_integrators);
    const sn_machine_kernels *exact = SN_WIDE_PICK(context->simd, sn_machine_passes);
    // Contacts come after the iterated joints, so that they have the last word.
    sn_schedule schedules[2];
    schedules[0] =
        sn_schedule_constraints(step, machines->joints, SN_WIDE_PICK(context->simd, sn_joint_kernels));
    schedules[1] =
        sn_schedule_constraints(step, machines->contacts, SN_WIDE_PICK(context->simd, sn_contact_kernels));
    const sn_schedule *end = schedules + 2;

    int body_blocks = sn_blocks_for(step->body_count);
    solver->body_blocks = SN_SCRATCH_NEW(context->scratch, sn_body_block, body_blocks);
    for_bodies(solver, SN_WIDE_PICK(context->simd, sn_load_body_blocks));
    sn_rods rods =
        sn_take_rods(solver, 0, body_blocks, SN_SCRATCH_NEW(context->scratch, int32_t, step->body_count));
    for (const sn_schedule *at = schedules; at < end; at++)
        prepare_blocks(solver, at);
    for_machines(solver, machines, exact->prepare);
    sn_recoils recoils = sn_find_recoils(solver, &schedules[1]);
    sn_bounce(solver, solver->h);
    for (; solver->substep < solver->substeps; solver->substep++) {
        for_bodies(solver, bodies->integrate_velocities);
        for (const sn_schedule *at = schedules; at < end && solver->substep == 0; at++)
            for_colors(solver, at, at->kernels->warm_start, run_blocks);
        for_machines(solver, machines, exact->predict);
        for_colors(solver, &schedules[0], schedules[0].kernels->solve, run_blocks);
        for_colors(solver, &schedules[0], schedules[0].kernels->tighten, run_blocks);
        for_colors(solver, &schedules[1], schedules[1].kernels->solve, run_blocks);
        for_machines(solver, machines, exact->correct);
        for_bodies(solver, bodies->integrate_positions);
        sn_bounce(solver, solver->substep + 1 < solver->substeps ? solver->h : 0);
        for (const sn_schedule *at = schedules; at < end; at++)
            for_colors(solver, at, at->kernels->relax,
                       solver->substep + 1 < solver->substeps ? run_blocks : run_finish);
        SN_WIDE_PICK(context->simd, sn_absorb_recoils)(solver, &recoils);
        for_machines(solver, machines, exact->follow);
    }
    sn_swing_rods(step, rods);
}

void sn_solve(sn_step *step)
{
    sn_scratch *scratch = step->context->scratch;
    int substeps = step->world->def.substeps << step->refinement;
    step->solved = SN_SCRATCH_NEW(scratch, sn_solver_body, sn_blocks_for(step->body_count) * SN_LANES);
    size_t mark = sn_scratch_mark(scratch);
    float h = step->dt / (float)substeps;
    sn_solver solver = {.step = step,
                        .h = h,
                        .contact_softness = sn_soften(SN_CONTACT_STIFFNESS / h, CONTACT_DAMPING, h),
                        .ground_softness = sn_soften(GROUND_STIFFNESS / h, CONTACT_DAMPING, h),
                        .joint_softness = sn_joint_softness(h),
                        .doze_substeps = (1 << step->refinement) / 2,
                        .substeps = substeps};
    sn_machines machines = sn_find_machines(step);
    // The lanes of a batch of machines may be anywhere, so it belongs to no slab.
    if (machines.batch_count > 0 ||
        !sn_solve_by_wavefront(&solver, (sn_constraint_list[]){machines.joints, machines.contacts}))
        solve_pass_by_pass(&solver, &machines);
    sn_scratch_release(scratch, mark);
}
