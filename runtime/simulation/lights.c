#include "simulation/lights.h"

sn_light_def sn_default_light_def(void)
{
    return (sn_light_def){.mount.direction = {0, -1, 0},
                          .color = {{1, 1, 1, 1}, .is_given = true},
                          .intensity = 10,
                          .range = -1,
                          .radius = 0.25f,
                          .angle = SN_PI / 4,
                          .inner_angle = -1,
                          .shadows = true,
                          .enabled = true};
}

sn_light *sn_light_find(const struct sn_simulation *simulation, sn_handle light)
{
    sn_light *found = sn_roster_find(&sn_simulation_appearances(simulation)->lights, light);
    return found && sn_mount_is_alive(simulation, &found->def.mount) ? found : NULL;
}

void sn_light_destroy(const struct sn_simulation *simulation, sn_handle light)
{
    sn_appearances *appearances = sn_simulation_appearances(simulation);
    if (sn_roster_find(&appearances->lights, light))
        sn_roster_remove(appearances->heap, &appearances->lights, light);
}

static void drop_orphans(const struct sn_simulation *simulation)
{
    const sn_roster *lights = &sn_simulation_appearances(simulation)->lights;
    for (sn_handle id = {0}; !sn_handle_is_null(id = sn_roster_next(lights, id));)
        if (!sn_light_find(simulation, id))
            sn_light_destroy(simulation, id);
}

sn_handle sn_light_create(const struct sn_simulation *simulation, const sn_light_def *def, sn_error *error)
{
    sn_appearances *appearances = sn_simulation_appearances(simulation);
    if (appearances->lights.pool.live_count == SN_MAX_LIGHTS)
        drop_orphans(simulation);
    if (appearances->lights.pool.live_count == SN_MAX_LIGHTS) {
        sn_fail(error, "there are too many lights: the limit is %d, so destroy those that are done with",
                SN_MAX_LIGHTS);
        return SN_HANDLE_NULL;
    }
    if (!sn_heap_admit(appearances->heap, sizeof(sn_light), error))
        return SN_HANDLE_NULL;
    sn_light *light = SN_HEAP_NEW(appearances->heap, sn_light, 1);
    *light = (sn_light){*def, def->mount};
    appearances->environment.has_had_lights = true;
    return sn_roster_add(appearances->heap, &appearances->lights, light);
}

void sn_lights_begin_tick(const struct sn_simulation *simulation)
{
    drop_orphans(simulation);
    const sn_roster *lights = &sn_simulation_appearances(simulation)->lights;
    for (sn_handle id = {0}; !sn_handle_is_null(id = sn_roster_next(lights, id));) {
        sn_light *light = sn_roster_find(lights, id);
        light->previous = light->def.mount;
    }
}
