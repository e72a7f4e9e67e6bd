#include "simulation/particles.h"

#include <sinew/physics/world.h>
#include <sinew/simulation/simulation.h>

sn_emitter_def sn_default_emitter_def(void)
{
    return (sn_emitter_def){.mount.direction = SN_VEC3_Y,
                            .style = {.lifetime = {1, 1},
                                      .speed = {1, 2},
                                      .size = {0.1f, 0.1f},
                                      .end_size = {-1, -1},
                                      .color = {{1, 1, 1, 1}, .is_given = true},
                                      .brightness = 1,
                                      .spread = SN_PI},
                            .frames = {1, 1},
                            .blend = SN_BLEND_ALPHA};
}

bool sn_emitter_check(const sn_emitter_def *def, sn_error *error)
{
    return def->rate * def->style.lifetime.high <= SN_MAX_PARTICLES ||
           sn_fail(error,
                   "a rate of %g and a lifetime of %g make too many particles: the limit is %d at once",
                   (double)def->rate, (double)def->style.lifetime.high, SN_MAX_PARTICLES);
}

sn_handle sn_emitter_create(const sn_simulation *simulation, const sn_emitter_def *def, sn_error *error)
{
    sn_appearances *appearances = sn_simulation_appearances(simulation);
    if (!sn_emitter_check(def, error) || !sn_heap_admit(appearances->heap, sizeof(sn_emitter), error))
        return SN_HANDLE_NULL;
    sn_emitter *emitter = SN_HEAP_NEW(appearances->heap, sn_emitter, 1);
    sn_handle handle = sn_roster_add(appearances->heap, &appearances->emitters, emitter);
    *emitter = (sn_emitter){*def, .random = {SN_HASH_VALUE(0, handle)}};
    return handle;
}

void sn_emitter_destroy(const sn_simulation *simulation, sn_handle emitter)
{
    sn_appearances *appearances = sn_simulation_appearances(simulation);
    sn_emitter *found = sn_roster_find(&appearances->emitters, emitter);
    if (!found)
        return;
    for (int i = 0; i < found->batches.count; i++)
        appearances->particle_count -= found->batches.items[i].count;
    SN_ARRAY_FREE(appearances->heap, &found->batches);
    sn_roster_remove(appearances->heap, &appearances->emitters, emitter);
}

sn_emitter *sn_emitter_find(const sn_simulation *simulation, sn_handle emitter)
{
    sn_emitter *found = sn_roster_find(&sn_simulation_appearances(simulation)->emitters, emitter);
    return found && sn_mount_is_alive(simulation, &found->def.mount) ? found : NULL;
}

// `batch` comes with its count, span, line and direction.
static void let_out(const sn_simulation *simulation, sn_emitter *emitter, sn_particle_batch batch)
{
    sn_appearances *appearances = sn_simulation_appearances(simulation);
    int room = SN_MAX_PARTICLES - appearances->particle_count;
    if (batch.count > room && !appearances->has_warned_of_particles) {
        sn_warn("there are too many particles: the limit is %d at once, so some are left out",
                SN_MAX_PARTICLES);
        appearances->has_warned_of_particles = true;
    }
    batch.count = sn_mini(batch.count, room);
    if (batch.count == 0)
        return;
    sn_vec3 gravity = sn_world_describe(sn_simulation_world(simulation)).gravity;
    batch.acceleration = sn_vec3_add_scaled(emitter->def.pull, gravity, emitter->def.gravity_scale);
    batch.birth = sn_simulation_time(simulation);
    batch.seed = sn_random_bits(&emitter->random);
    batch.style = emitter->def.style;
    SN_ARRAY_PUSH(appearances->heap, &emitter->batches, batch);
    appearances->particle_count += batch.count;
}

void sn_emitter_burst(const sn_simulation *simulation, sn_emitter *emitter, int count, sn_vec3 position,
                      sn_vec3 direction)
{
    let_out(simulation, emitter,
            (sn_particle_batch){.count = count, .from = position, .to = position, .direction = direction});
}

int sn_emitter_count_alive(const sn_emitter *emitter, double time)
{
    int alive = 0;
    for (int b = 0; b < emitter->batches.count; b++) {
        const sn_particle_batch *batch = &emitter->batches.items[b];
        for (int i = 0; i < batch->count; i++) {
            float chances[4], age = sn_particle_age(batch, i, time);
            sn_particle_chances(batch, i, 0, chances);
            alive += age >= 0 && age < sn_spread_at(batch->style.lifetime, chances[0]);
        }
    }
    return alive;
}

// The last batch fills each gap, so a tick writes few pages. Drawing sorts, and does not need their order.
static void drop_dead_batches(sn_appearances *appearances, sn_emitter *emitter, double time)
{
    for (int i = emitter->batches.count - 1; i >= 0; i--) {
        const sn_particle_batch *batch = &emitter->batches.items[i];
        if (time - batch->birth >= (double)(batch->span + batch->style.lifetime.high)) {
            appearances->particle_count -= batch->count;
            SN_ARRAY_REMOVE_SWAP(&emitter->batches, i);
        }
    }
}

static void emit_steadily(const sn_simulation *simulation, sn_emitter *emitter, float dt)
{
    bool was_emitting = emitter->was_emitting;
    emitter->was_emitting = emitter->def.rate > 0;
    if (!emitter->was_emitting)
        return;
    sn_vec3 position = sn_mount_position(simulation, &emitter->def.mount, 1);
    emitter->owed += emitter->def.rate * dt;
    sn_particle_batch batch = {.span = dt,
                               .count = (int)emitter->owed,
                               .from = was_emitting ? emitter->last_position : position,
                               .to = position,
                               .direction = sn_mount_direction(simulation, &emitter->def.mount, 1)};
    emitter->owed -= (float)batch.count;
    emitter->last_position = position;
    let_out(simulation, emitter, batch);
}

void sn_emitters_step(const sn_simulation *simulation, float dt)
{
    sn_appearances *appearances = sn_simulation_appearances(simulation);
    for (sn_handle id = {0}; !sn_handle_is_null(id = sn_roster_next(&appearances->emitters, id));) {
        sn_emitter *emitter = sn_roster_find(&appearances->emitters, id);
        drop_dead_batches(appearances, emitter, sn_simulation_time(simulation));
        if (sn_mount_is_alive(simulation, &emitter->def.mount))
            emit_steadily(simulation, emitter, dt);
        else if (emitter->batches.count == 0)
            sn_emitter_destroy(simulation, id);
    }
}
