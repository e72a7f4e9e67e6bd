// Sleep. Awake bodies have no islands to keep up: now and then the step's constraints are joined into
// islands, and each in which every body has been still for a while goes to sleep as a list that wakes
// together.
#include "core/scratch.h"
#include "physics/world.h"

#define TIME_TO_SLEEP 0.5f

enum { STEPS_BETWEEN_CHECKS = 4 };

void sn_join_awake(sn_world *world, uint32_t body)
{
    world->marks.items[body].awake_index = world->awake.count;
    world->marks.items[body].odometer_ahead = world->marks.items[body].odometer + 1;
    SN_ARRAY_PUSH(world->heap, &world->awake, body);
    world->bodies.items[body].still_time = 0;
    SN_FOR_EACH (end, &world->pair_graph, body)
        sn_activate_pair(world, end / 2);
}

void sn_leave_awake(sn_world *world, uint32_t body)
{
    sn_body_mark *marks = world->marks.items;
    marks[world->awake.items[world->awake.count - 1]].awake_index = marks[body].awake_index;
    SN_ARRAY_REMOVE_SWAP(&world->awake, marks[body].awake_index);
    marks[body].awake_index = -1;
    marks[body].odometer_ahead = marks[body].odometer;
}

void sn_wake_body(sn_world *world, uint32_t body)
{
    if (body == SN_NONE)
        return;
    sn_body *bodies = world->bodies.items;
    bodies[body].still_time = 0;
    world->sleeping_islands -= bodies[body].island != SN_NONE;
    for (uint32_t member = bodies[body].island; member != SN_NONE; member = bodies[member].next_in_island) {
        bodies[member].island = SN_NONE;
        sn_join_awake(world, member);
        if (bodies[member].wants & SN_WANT_SLEEP)
            sn_report(world, (sn_physics_event){SN_EVENT_WAKE}, member, SN_NONE);
    }
}

// `first` is the island's first body, which goes to sleep before the others.
static void put_to_sleep(sn_world *world, uint32_t index, uint32_t first)
{
    sn_body *body = &world->bodies.items[index], *head = &world->bodies.items[first];
    sn_leave_awake(world, index);
    body->island = first;
    body->next_in_island = index == first ? SN_NONE : head->next_in_island;
    if (index == first)
        world->sleeping_islands++;
    else
        head->next_in_island = index;
    body->velocity = body->angular_velocity = body->force = body->torque = SN_VEC3_ZERO;
    body->previous = sn_pose_of(body);
    body->has_target = false;
    if (body->wants & SN_WANT_SLEEP)
        sn_report(world, (sn_physics_event){SN_EVENT_SLEEP}, index, SN_NONE);
}

void sn_put_island_to_sleep(sn_world *world, uint32_t body)
{
    sn_scratch *scratch = world->context->scratch;
    size_t mark = sn_scratch_mark(scratch);
    uint32_t *found = SN_SCRATCH_NEW(scratch, uint32_t, world->awake.count);
    int count = 0;
    put_to_sleep(world, body, body);
    if (world->marks.items[body].is_dynamic)
        found[count++] = body;
    const sn_graph *graphs[] = {&world->pair_graph, &world->joint_graph};
    for (int i = 0; i < 2 * count; i++) {
        SN_FOR_EACH (end, graphs[i % 2], found[i / 2]) {
            uint32_t other = sn_graph_other(graphs[i % 2], end);
            if (!sn_is_awake(world, other) || !world->marks.items[other].is_dynamic ||
                (i % 2 == 0 && sn_pair_at_link(world, end / 2)->patch == SN_NONE))
                continue;
            put_to_sleep(world, other, body);
            found[count++] = other;
        }
    }
    sn_scratch_release(scratch, mark);
}

static bool is_restful(const sn_world *world, uint32_t body)
{
    return world->bodies.items[body].still_time >= TIME_TO_SLEEP && sn_is_awake(world, body);
}

void sn_put_resting_islands_to_sleep(sn_step *step)
{
    sn_world *world = step->world;
    if (world->steps % STEPS_BETWEEN_CHECKS != 0)
        return;
    bool *is_ready = SN_SCRATCH_NEW(world->context->scratch, bool, step->body_count), is_any_ready = false;
    for (int i = 0; i < step->body_count; i++)
        is_any_ready |= is_ready[i] = is_restful(world, step->bodies[i]);
    if (!is_any_ready)
        return;

    // Only a moving kinematic body has copies, so those keep their islands awake.
    const int32_t *roots = sn_find_islands(step);
    for (int i = 0; i < step->body_count; i++)
        is_ready[roots[i]] &= is_ready[i];
    for (int i = 0; i < step->body_count; i++) {
        int32_t root = roots[i];
        if (is_ready[root] && sn_is_awake(world, step->bodies[i]))
            put_to_sleep(world, step->bodies[i], step->bodies[root]);
    }
}
