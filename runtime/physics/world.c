#include "physics/world.h"

#include "core/hash.h"

sn_world_def sn_default_world_def(void)
{
    return (sn_world_def){.gravity = {0, -9.81f, 0},
                          .substeps = 4,
                          .broad_phase = SN_BROAD_PHASE_TREE,
                          .extent = SN_MAX_COORDINATE};
}

static bool check_def(const sn_world_def *def, sn_error *error)
{
    if (def->substeps < 1 || def->substeps > SN_MAX_SUBSTEPS)
        return sn_fail(error, "substeps must be from 1 to %d, not %d", SN_MAX_SUBSTEPS, def->substeps);
    if ((unsigned)def->broad_phase > SN_BROAD_PHASE_GRID)
        return sn_fail(error, "there is no broad phase %d", (int)def->broad_phase);
    return sn_check_vector(def->gravity, SN_MAX_SPEED, "gravity", error) &&
           sn_check_range(def->extent, 1, SN_MAX_COORDINATE, "the world's extent", error);
}

sn_world *sn_world_create(const sn_context *context, const sn_world_def *def, sn_error *error)
{
    if (!check_def(def, error) || !sn_heap_admit(context->heap, 4096, error))
        return NULL;
    sn_world *world = SN_HEAP_NEW(context->heap, sn_world, 1);
    world->context = context;
    world->heap = context->heap;
    world->def = *def;
    world->dt = 1.0f / 60;
    world->free_patch = SN_NONE;
    world->broad_phase = sn_broad_phase_create(context, (sn_broad_phase_method)def->broad_phase);
    return world;
}

void sn_world_destroy(sn_world *world)
{
    if (!world)
        return;
    sn_heap *heap = world->heap;
    for (int i = 0; i < world->bodies.count; i++)
        sn_shape_release(heap, (sn_shape *)world->bodies.items[i].shape);
    for (int i = 0; i < world->joints.count; i++)
        sn_free_joint_def(heap, &world->joints.items[i]);
    sn_broad_phase_destroy(world->broad_phase);
    sn_pool_free(heap, &world->body_pool);
    sn_pool_free(heap, &world->joint_pool);
    sn_graph_free(heap, &world->pair_graph);
    sn_graph_free(heap, &world->joint_graph);
    sn_graph_free(heap, &world->shield_graph);
    sn_graph_free(heap, &world->admit_graph);
    void *arrays[] = {world->bodies.items,    world->marks.items,  world->awake.items,
                      world->refreshed.items, world->pairs.items,  world->patches.items,
                      world->joints.items,    world->events.items, world->pending_events.items};
    for (int i = 0; i < SN_COUNT_OF(arrays); i++)
        sn_heap_free(heap, arrays[i]);
    sn_heap_free(heap, world);
}

sn_world_def sn_world_describe(const sn_world *world)
{
    return world->def;
}

bool sn_check_idle(const sn_world *world, sn_error *error)
{
    return !world->is_stepping || sn_fail(error, "the world cannot be changed from inside a contact filter");
}

bool sn_world_update(sn_world *world, const sn_world_def *def, sn_error *error)
{
    if (!sn_check_idle(world, error) || !check_def(def, error))
        return false;
    sn_world_def old = world->def;
    world->def = *def;
    sn_broad_phase_set_method(world->broad_phase, (sn_broad_phase_method)def->broad_phase);
    if (old.substeps != def->substeps)
        sn_tune_all_joints(world);
    for (int i = 0; !sn_vec3_equal(old.gravity, def->gravity) && i < world->bodies.count; i++)
        if (world->marks.items[i].is_dynamic)
            sn_wake_body(world, (uint32_t)i);
    return true;
}

void sn_world_set_filter(sn_world *world, sn_contact_filter *filter, void *user)
{
    world->filter = filter;
    world->filter_user = user;
}

bool sn_world_is_stepping(const sn_world *world)
{
    return world->is_stepping;
}

void sn_report(sn_world *world, sn_physics_event event, uint32_t a, uint32_t b)
{
    event.a = sn_id_of(world, a);
    event.tag_a = world->bodies.items[a].tag;
    event.owner_a = world->bodies.items[a].owner;
    if (b != SN_NONE) {
        event.b = sn_id_of(world, b);
        event.tag_b = world->bodies.items[b].tag;
        event.owner_b = world->bodies.items[b].owner;
    }
    SN_ARRAY_PUSH(world->heap, &world->pending_events, event);
}

const sn_physics_event *sn_world_events(const sn_world *world, uint32_t *count)
{
    *count = (uint32_t)world->events.count;
    return world->events.items;
}

sn_world_stats sn_world_get_stats(const sn_world *world)
{
    return (sn_world_stats){.bodies = (uint32_t)world->body_pool.live_count,
                            .awake = (uint32_t)world->awake.count,
                            .pairs = (uint32_t)world->pairs.count,
                            .contacts = world->pairs_with_patches,
                            .joints = (uint32_t)world->joint_pool.live_count,
                            .sleeping_islands = world->sleeping_islands};
}

uint64_t sn_world_hash(const sn_world *world)
{
    uint64_t hash = 0;
    for (uint32_t i = 0; i < (uint32_t)world->bodies.count; i++) {
        const sn_body *body = &world->bodies.items[i];
        struct {
            sn_transform pose;
            sn_vec3 velocity, angular_velocity;
            uint32_t is_awake;
        } state = {sn_pose_of(body), body->velocity, body->angular_velocity, sn_is_awake(world, i)};
        if (body->shape)
            hash = SN_HASH_VALUE(hash, state);
    }
    for (int i = 0; i < world->joints.count; i++)
        if (!sn_handle_is_null(sn_pool_handle_at(&world->joint_pool, i)))
            hash = SN_HASH_VALUE(hash, world->joints.items[i].impulses);
    return hash;
}
