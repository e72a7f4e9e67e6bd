#include "navigation/navigation.h"

#include <sinew/character/cast.h>
#include <sinew/character/ragdoll.h>
#include <sinew/physics/world.h>

#include "core/scratch.h"

// A crowd that is given its goals all at once finds its routes over a few ticks.
enum { SEARCHES_PER_TICK = 16 };

sn_navigation *sn_navigation_create(const sn_context *context, sn_world *world, sn_cast *cast)
{
    sn_navigation *navigation = SN_HEAP_NEW(context->heap, sn_navigation, 1);
    *navigation = (sn_navigation){.context = context, .world = world, .cast = cast};
    return navigation;
}

sn_handle sn_navigation_add_map(sn_navigation *navigation)
{
    sn_heap *heap = navigation->context->heap;
    return sn_roster_add(heap, &navigation->maps, SN_HEAP_NEW(heap, sn_nav_map, 1));
}

void sn_navigation_remove_map(sn_navigation *navigation, sn_handle map)
{
    sn_nav_map *found = sn_roster_find(&navigation->maps, map);
    sn_shape_release(navigation->context->heap, found->probe);
    SN_ARRAY_FREE(navigation->context->heap, &found->lifts);
    sn_roster_remove(navigation->context->heap, &navigation->maps, map);
}

sn_handle sn_navigation_add_agent(sn_navigation *navigation, sn_handle map, sn_character_id character,
                                  const sn_agent_def *def)
{
    sn_agent *agent = SN_HEAP_NEW(navigation->context->heap, sn_agent, 1);
    *agent = (sn_agent){.def = *def, .map = map, .character = character, .since_planned = INFINITY};
    return sn_roster_add(navigation->context->heap, &navigation->agents, agent);
}

void sn_navigation_remove_agent(sn_navigation *navigation, sn_handle agent)
{
    sn_agent *found = sn_roster_find(&navigation->agents, agent);
    if (!found)
        return;
    SN_ARRAY_FREE(navigation->context->heap, &found->corridor.polygons);
    sn_roster_remove(navigation->context->heap, &navigation->agents, agent);
}

sn_agent *sn_navigation_agent(const sn_navigation *navigation, sn_handle agent)
{
    sn_agent *found = sn_roster_find(&navigation->agents, agent);
    bool is_whole = found && sn_roster_find(&navigation->maps, found->map) &&
                    sn_character_is_alive(navigation->cast, found->character);
    return is_whole ? found : NULL;
}

static sn_pedestrian pedestrian_of(const sn_navigation *navigation, sn_character_id character)
{
    const sn_cast *cast = navigation->cast;
    sn_pedestrian found = {.position = sn_character_transform(cast, character).position,
                           .velocity = sn_character_walk_velocity(cast, character)};
    found.velocity.y = 0;
    sn_body_id capsule = sn_character_capsule(cast, character);
    if (sn_body_is_alive(navigation->world, capsule) && !sn_character_is_settled(cast, character)) {
        found.radius = sn_shape_radius(sn_body_shape(navigation->world, capsule));
        found.height = sn_shape_size(sn_body_shape(navigation->world, capsule)).y;
    }
    return found;
}

// Every character counts, so that agents walk round a player too.
static sn_crowd gather_crowd(const sn_navigation *navigation)
{
    int count = 0;
    sn_character_id id = {0};
    while (id = sn_cast_next(navigation->cast, id), !sn_handle_is_null(id.handle))
        count = sn_maxi(count, (int)id.handle.index + 1);
    sn_pedestrian *pedestrians = SN_SCRATCH_NEW_ZEROED(navigation->context->scratch, sn_pedestrian, count);
    while (id = sn_cast_next(navigation->cast, id), !sn_handle_is_null(id.handle))
        pedestrians[id.handle.index] = pedestrian_of(navigation, id);
    for (int i = 0; i < navigation->agents.slots.count; i++) {
        sn_agent *agent = navigation->agents.slots.items[i];
        if (!agent || !agent->goal.is_set)
            continue;
        sn_pedestrian *own = &pedestrians[agent->character.handle.index];
        own->agent = agent;
        own->gives_way = agent->def.avoids && agent->state == SN_AGENT_WALKING;
    }
    return sn_crowd_make(navigation->context->scratch, pedestrians, count);
}

static void remove_orphans(sn_navigation *navigation)
{
    sn_handle agent = SN_HANDLE_NULL;
    while (agent = sn_roster_next(&navigation->agents, agent), !sn_handle_is_null(agent))
        if (!sn_navigation_agent(navigation, agent))
            sn_navigation_remove_agent(navigation, agent);
}

void sn_navigation_step(sn_navigation *navigation, float dt)
{
    remove_orphans(navigation);
    if (navigation->agents.pool.live_count == 0)
        return;
    for (int i = 0; i < navigation->maps.slots.count; i++)
        if (navigation->maps.slots.items[i])
            sn_nav_map_prepare(navigation->maps.slots.items[i], navigation->world);

    size_t mark = sn_scratch_mark(navigation->context->scratch);
    sn_agent_tick tick = {navigation->context,
                          navigation->world,
                          navigation->cast,
                          gather_crowd(navigation),
                          dt,
                          -sn_world_describe(navigation->world).gravity.y,
                          SEARCHES_PER_TICK};
    int count = navigation->agents.slots.count, first = navigation->first_agent;
    for (int i = 0; i < count; i++) {
        int slot = (first + i) % count;
        sn_agent *agent = navigation->agents.slots.items[slot];
        if (!agent)
            continue;
        if (tick.searches_left > 0)
            navigation->first_agent = slot + 1;
        const sn_nav_map *map = sn_roster_find(&navigation->maps, agent->map);
        sn_navmesh_shut_doors(map->mesh, map->shut_doors); // maps may share a mesh
        sn_agent_step(agent, map, &tick);
    }
    sn_scratch_release(navigation->context->scratch, mark);
}
