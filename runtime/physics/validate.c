#include "physics/world.h"

static bool validate_body(const sn_world *world, uint32_t index, sn_error *error)
{
    const sn_body *body = &world->bodies.items[index];
    int32_t place = world->marks.items[index].awake_index;
    if (!sn_vec3_is_finite(body->position) || !sn_vec3_is_finite(body->velocity) ||
        !sn_vec3_is_finite(body->angular_velocity) ||
        !(fabsf(sn_quat_dot(body->rotation, body->rotation) - 1) < 1e-3f))
        return sn_fail(error, "body %u has a pose or velocity that is not sound", index);
    if (place >= 0 && (place >= world->awake.count || world->awake.items[place] != index))
        return sn_fail(error, "body %u is not where it says in the awake list", index);
    if ((place >= 0) + (body->island != SN_NONE) != (body->enabled && body->type != SN_BODY_STATIC))
        return sn_fail(error, "body %u must be either awake or asleep if it can move, and else neither",
                       index);
    if (body->island != SN_NONE && world->bodies.items[body->island].island != body->island)
        return sn_fail(error, "body %u sleeps in an island that has woken", index);
    if (body->enabled && !sn_aabb_contains(sn_broad_phase_boxes(world->broad_phase)[index],
                                           sn_shape_bounds(body->shape, sn_pose_of(body))))
        return sn_fail(error, "body %u is outside its fattened box", index);
    return true;
}

static bool validate_pair(const sn_world *world, int place, int *patch_count, sn_error *error)
{
    const sn_pair *pair = &world->pairs.items[place];
    if (sn_pair_at_link(world, pair->link) != pair ||
        sn_graph_find(&world->pair_graph, pair->a, pair->b) != pair->link)
        return sn_fail(error, "the pair of bodies %u and %u is misfiled or doubled", pair->a, pair->b);
    if (!world->bodies.items[pair->a].shape || !world->bodies.items[pair->b].shape ||
        !sn_may_pair(world, pair->a, pair->b))
        return sn_fail(error, "bodies %u and %u have a pair that they may not have", pair->a, pair->b);
    if (place >= world->active_pairs && (sn_is_awake(world, pair->a) || sn_is_awake(world, pair->b)))
        return sn_fail(error, "the pair of bodies %u and %u is idle though one is awake", pair->a, pair->b);
    for (uint32_t patch = pair->patch; patch != SN_NONE; patch = world->patches.items[patch].next)
        ++*patch_count;
    return true;
}

static bool validate_graph(const sn_world *world, const sn_graph *graph, const char *name, sn_error *error)
{
    for (uint32_t body = 0; body < (uint32_t)graph->lists.count; body++) {
        uint32_t count = 0, previous = SN_NONE;
        SN_FOR_EACH (end, graph, body) {
            const sn_link *link = &graph->links.items[end / 2];
            if (link->bodies[end % 2] != body || link->previous[end % 2] != previous ||
                !world->bodies.items[body].shape)
                return sn_fail(error, "the %s of body %u are tangled", name, body);
            previous = end;
            count++;
        }
        if (count != sn_graph_degree(graph, body))
            return sn_fail(error, "the %s of body %u are miscounted", name, body);
    }
    return true;
}

bool sn_world_validate(const sn_world *world, sn_error *error)
{
    uint32_t islands = 0;
    for (uint32_t i = 0; i < (uint32_t)world->bodies.count; i++) {
        if (world->bodies.items[i].shape && !validate_body(world, i, error))
            return false;
        islands += world->bodies.items[i].island == i;
    }
    if (islands != world->sleeping_islands)
        return sn_fail(error, "%u islands sleep, but %u are counted", islands, world->sleeping_islands);
    int patches = 0;
    for (int i = 0; i < world->pairs.count; i++)
        if (!validate_pair(world, i, &patches, error))
            return false;
    for (uint32_t patch = world->free_patch; patch != SN_NONE; patch = world->patches.items[patch].next)
        patches++;
    if (patches != world->patches.count)
        return sn_fail(error, "%d contact patches have been lost", world->patches.count - patches);
    return validate_graph(world, &world->pair_graph, "pairs", error) &&
           validate_graph(world, &world->joint_graph, "joints", error) &&
           validate_graph(world, &world->shield_graph, "shields", error) &&
           validate_graph(world, &world->admit_graph, "admissions", error) &&
           sn_broad_phase_validate(world->broad_phase, error);
}
