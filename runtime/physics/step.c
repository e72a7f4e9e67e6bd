#include "core/jobs.h"
#include "core/scratch.h"
#include "core/system.h"
#include "physics/solver/refinement.h"

#include <stdlib.h>

static int compare_events(const void *left, const void *right)
{
    const sn_physics_event *a = left, *b = right;
    uint32_t keys[2][4] = {{a->type, a->a.handle.index, a->b.handle.index, a->joint.handle.index},
                           {b->type, b->a.handle.index, b->b.handle.index, b->joint.handle.index}};
    for (int i = 0; i < 4; i++)
        if (keys[0][i] != keys[1][i])
            return keys[0][i] < keys[1][i] ? -1 : 1;
    return 0;
}

// The events before `first_own` were caused by calls, and keep the order of those.
static void publish_events(sn_world *world, int first_own)
{
    sn_event_array published = world->pending_events;
    if (published.count > first_own)
        qsort(published.items + first_own, (size_t)(published.count - first_own), sizeof *published.items,
              compare_events);
    world->pending_events = world->events;
    world->pending_events.count = 0;
    world->events = published;
}

// Milliseconds since the last lap.
static double lap(double *clock)
{
    double start = *clock;
    *clock = sn_clock_seconds();
    return 1000 * (*clock - start);
}

static void change_dt(sn_world *world, float dt)
{
    world->dt = dt;
    sn_tune_all_joints(world);
    for (int i = 0; i < world->awake.count; i++)
        sn_refit_body(world, world->awake.items[i]);
}

void sn_world_step(sn_world *world, float dt, sn_step_profile *profile)
{
    if (!(dt > 0 && isfinite(dt)) || world->is_stepping)
        return;
    if (dt != world->dt)
        change_dt(world, dt);
    size_t mark = sn_scratch_mark(world->context->scratch);
    int first_event = world->pending_events.count;
    double clock = sn_clock_seconds(), start = clock;
    sn_step_profile times;
    sn_step step = {.world = world, .context = world->context, .dt = dt};
    world->is_stepping = true;
    sn_jobs_stand_by(world->context->jobs, true);

    sn_add_new_pairs(world);
    times.broad_phase_ms = lap(&clock);
    sn_update_manifolds(&step);
    sn_list_constraints(&step);
    sn_find_swerves(&step);
    times.narrow_phase_ms = lap(&clock);
    sn_hide_overlaps(&step);
    sn_note_approaches(&step);
    sn_solve_islands(&step);
    sn_report_impacts(&step);
    sn_part_overlaps(&step);
    times.solver_ms = lap(&clock);
    sn_move_bodies(&step);
    times.continuous_ms = lap(&clock);
    sn_break_overloaded_joints(&step);
    sn_report_touches(&step);
    sn_put_resting_islands_to_sleep(&step);
    publish_events(world, first_event);
    times.sleep_ms = lap(&clock);

    sn_jobs_stand_by(world->context->jobs, false);
    world->is_stepping = false;
    sn_scratch_release(world->context->scratch, mark);
    times.total_ms = 1000 * (clock - start);
    if (profile)
        *profile = times;
}
