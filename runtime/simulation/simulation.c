#include <sinew/simulation/simulation.h>

#include <sinew/character/cast.h>
#include <sinew/physics/world.h>

#include "core/hash.h"
#include "core/system.h"
#include "simulation/appearance.h"
#include "simulation/camera.h"
#include "simulation/input_state.h"
#include "simulation/lights.h"
#include "simulation/particles.h"

#define MIN_TICK_RATE 1.0
#define MAX_TICK_RATE 1000.0

struct sn_simulation {
    sn_world *world;
    sn_cast *cast;
    sn_camera *camera;
    sn_appearances *appearances;
    sn_input *input;

    double tick_rate;
    uint64_t tick, steps;
    bool paused, stepped;

    // Time is counted from the last change of rate, not summed, so that 60 ticks are exactly a second.
    double time_at_rate_change;
    uint64_t steps_at_rate_change;
};

sn_simulation *sn_simulation_create(sn_context *context)
{
    sn_world_def world_def = sn_default_world_def();
    sn_world *world = sn_world_create(context, &world_def, NULL);
    if (!world)
        return NULL;
    sn_simulation *simulation = SN_HEAP_NEW(context->heap, sn_simulation, 1);
    simulation->world = world;
    simulation->cast = sn_cast_create(context, world);
    simulation->camera = sn_camera_create(context->heap);
    simulation->appearances = sn_appearances_create(context->heap);
    simulation->input = sn_input_create(context->heap);
    simulation->tick_rate = 60;
    return simulation;
}

sn_world *sn_simulation_world(const sn_simulation *simulation)
{
    return simulation->world;
}

sn_cast *sn_simulation_cast(const sn_simulation *simulation)
{
    return simulation->cast;
}

sn_camera *sn_simulation_camera(const sn_simulation *simulation)
{
    return simulation->camera;
}

sn_appearances *sn_simulation_appearances(const sn_simulation *simulation)
{
    return simulation->appearances;
}

sn_input *sn_simulation_input(const sn_simulation *simulation)
{
    return simulation->input;
}

sn_simulation_settings sn_simulation_get_settings(const sn_simulation *simulation)
{
    return (sn_simulation_settings){simulation->tick_rate, sn_world_describe(simulation->world).substeps};
}

bool sn_simulation_configure(sn_simulation *simulation, sn_simulation_settings settings, sn_error *error)
{
    if (!(settings.tick_rate >= MIN_TICK_RATE && settings.tick_rate <= MAX_TICK_RATE))
        return sn_fail(error, "tick_rate must be from %g to %g, not %g", MIN_TICK_RATE, MAX_TICK_RATE,
                       settings.tick_rate);
    sn_world_def world_def = sn_world_describe(simulation->world);
    world_def.substeps = settings.substeps;
    if (!sn_world_update(simulation->world, &world_def, error))
        return false;
    if (settings.tick_rate != simulation->tick_rate) {
        simulation->time_at_rate_change = sn_simulation_time(simulation);
        simulation->steps_at_rate_change = simulation->steps;
        simulation->tick_rate = settings.tick_rate;
    }
    return true;
}

void sn_simulation_begin_tick(sn_simulation *simulation)
{
    simulation->stepped = false;
    sn_input_latch(simulation->input);
    sn_camera_begin_tick(simulation->camera);
    sn_lights_begin_tick(simulation);
}

sn_step_times sn_simulation_step(sn_simulation *simulation)
{
    if (simulation->paused)
        return (sn_step_times){0};
    float dt = (float)sn_simulation_dt(simulation);
    simulation->stepped = true;
    sn_cast_set_viewpoint(simulation->cast, simulation->camera->view.position);

    double start = sn_clock_seconds();
    sn_cast_before_physics(simulation->cast, dt);
    double posed = sn_clock_seconds();
    sn_world_step(simulation->world, dt, NULL);
    double solved = sn_clock_seconds();
    sn_cast_after_physics(simulation->cast, dt);
    double end = sn_clock_seconds();
    return (sn_step_times){1000 * (posed - start), 1000 * (solved - posed), 1000 * (end - solved)};
}

void sn_simulation_end_tick(sn_simulation *simulation)
{
    if (simulation->stepped) {
        sn_camera_step(simulation->camera, simulation, (float)sn_simulation_dt(simulation));
        sn_emitters_step(simulation, (float)sn_simulation_dt(simulation));
        simulation->steps++;
    }
    simulation->tick++;
}

void sn_simulation_set_paused(sn_simulation *simulation, bool paused)
{
    simulation->paused = paused;
}

bool sn_simulation_paused(const sn_simulation *simulation)
{
    return simulation->paused;
}

bool sn_simulation_stepped(const sn_simulation *simulation)
{
    return simulation->stepped;
}

uint64_t sn_simulation_tick(const sn_simulation *simulation)
{
    return simulation->tick;
}

uint64_t sn_simulation_steps(const sn_simulation *simulation)
{
    return simulation->steps;
}

double sn_simulation_time(const sn_simulation *simulation)
{
    uint64_t steps = simulation->steps - simulation->steps_at_rate_change;
    return simulation->time_at_rate_change + (double)steps / simulation->tick_rate;
}

double sn_simulation_dt(const sn_simulation *simulation)
{
    return 1 / simulation->tick_rate;
}

uint64_t sn_simulation_hash(const sn_simulation *simulation)
{
    const uint64_t parts[] = {sn_world_hash(simulation->world), sn_cast_hash(simulation->cast)};
    return SN_HASH_VALUE(0, parts);
}
