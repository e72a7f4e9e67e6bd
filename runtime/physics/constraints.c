// Decides what the solver works on: asks the contact filter, wakes what awake bodies touch or pull, and lists
// the patches and joints.
#include "core/jobs.h"
#include "core/scratch.h"
#include "physics/world.h"

enum { JOINT_GRAIN = 256, AHEAD = 12 }; // joints
enum { KINEMATIC = -2 };                // in place of a solver index, until it is known

bool sn_ask_filter(const sn_world *world, uint32_t a, uint32_t b, sn_vec3 towards_a)
{
    for (int side = 0; side < 2 && world->filter; side++) {
        uint32_t self = side ? b : a, other = side ? a : b;
        if ((world->bodies.items[self].wants & SN_WANT_FILTER) &&
            !world->filter(world->filter_user, sn_id_of(world, self), sn_id_of(world, other),
                           side ? sn_vec3_negate(towards_a) : towards_a))
            return false;
    }
    return true;
}

static void filter_pair(sn_world *world, sn_pair *pair)
{
    if ((pair->flags & SN_PAIR_PASSING) && sn_pair_separation(world, pair) <= 0)
        return;
    sn_vec3 towards_a = sn_vec3_negate(world->patches.items[pair->patch].normal);
    pair->flags =
        (uint8_t)(sn_ask_filter(world, pair->a, pair->b, towards_a) ? pair->flags & ~SN_PAIR_PASSING
                                                                    : pair->flags | SN_PAIR_PASSING);
}

static bool is_moving(const sn_body *body)
{
    return !sn_vec3_equal(body->velocity, SN_VEC3_ZERO) ||
           !sn_vec3_equal(body->angular_velocity, SN_VEC3_ZERO);
}

// A kinematic body that stands still disturbs nothing.
static bool disturbs(const sn_world *world, uint32_t body)
{
    return sn_is_awake(world, body) &&
           (world->marks.items[body].is_dynamic || is_moving(&world->bodies.items[body]));
}

static void wake_touched(sn_world *world, const sn_pair *pair)
{
    uint32_t mover = sn_is_awake(world, pair->a) ? pair->a : pair->b, sleeper = pair->a + pair->b - mover;
    const sn_body_mark *mark = &world->marks.items[mover];
    if (!world->marks.items[sleeper].is_dynamic)
        return;
    float separation = sn_pair_separation(world, pair);
    float travel = (float)(mark->odometer_ahead - mark->odometer) * SN_ODOMETER_UNIT;
    if (disturbs(world, mover) && separation < travel + SN_CONTACT_MARGIN / 2)
        sn_wake_body(world, sleeper);
}

// Waking adds to the active pairs and the awake bodies, so the two walks take turns until neither grows.
static void spread_wakefulness(sn_world *world)
{
    int next_pair = 0, next_body = 0;
    bool has_joints = world->joint_pool.live_count > 0;
    while (next_pair < world->active_pairs || (has_joints && next_body < world->awake.count)) {
        for (; next_pair < world->active_pairs; next_pair++) {
            sn_pair *pair = &world->pairs.items[next_pair];
            if ((world->sleeping_islands == 0 && !(pair->flags & SN_PAIR_FILTERED)) || pair->patch == SN_NONE)
                continue;
            if (pair->flags & SN_PAIR_FILTERED)
                filter_pair(world, pair);
            if (world->sleeping_islands > 0 && !(pair->flags & SN_PAIR_PASSING) &&
                sn_is_awake(world, pair->a) != sn_is_awake(world, pair->b))
                wake_touched(world, pair);
        }
        for (; has_joints && next_body < world->awake.count; next_body++) {
            uint32_t body = world->awake.items[next_body];
            if (world->sleeping_islands == 0 || !disturbs(world, body))
                continue;
            SN_FOR_EACH (end, &world->joint_graph, body) {
                uint32_t other = sn_graph_other(&world->joint_graph, end);
                if (other != SN_NONE && world->marks.items[other].is_dynamic && !sn_is_awake(world, other))
                    sn_wake_body(world, other);
            }
        }
    }
}

static bool is_solved(const sn_world *world, uint32_t body)
{
    return sn_is_awake(world, body) && world->marks.items[body].is_dynamic;
}

static int32_t copy_if_moving(sn_step *step, uint32_t kinematic)
{
    if (!is_moving(&step->world->bodies.items[kinematic]))
        return -1;
    step->bodies[step->body_count] = kinematic;
    return step->body_count++;
}

static int32_t index_unless_kinematic(const sn_world *world, uint32_t body)
{
    if (!sn_is_awake(world, body))
        return -1;
    return world->marks.items[body].is_dynamic ? world->marks.items[body].awake_index : KINEMATIC;
}

static inline int32_t solver_index(sn_step *step, uint32_t body)
{
    int32_t index = index_unless_kinematic(step->world, body);
    return index == KINEMATIC ? copy_if_moving(step, body) : index;
}

static void list_patches(sn_step *step, const sn_pair *pair)
{
    const sn_patch *patches = step->world->patches.items;
    bool has_several = pair->point_count & SN_MORE_PATCHES;
    for (uint32_t patch = pair->patch; patch != SN_NONE;
         patch = has_several ? patches[patch].next : SN_NONE) {
        uint8_t points = has_several ? (uint8_t)patches[patch].point_count : pair->point_count;
        sn_constraint contact = {.item = patch, .kind = points};
        if (pair->flags & SN_PAIR_DRAGS)
            contact.features = sn_apply_drag(step->world, pair, &patches[patch]);
        contact.a = solver_index(step, pair->a);
        contact.b = solver_index(step, pair->b);
        step->contacts.items[step->contacts.count++] = contact;
        if (pair->flags & SN_PAIR_BOUNCY)
            step->bouncy.items[step->bouncy.count++] = contact;
    }
}

static void list_contacts(sn_step *step)
{
    const sn_world *world = step->world;
    const sn_body_mark *marks = world->marks.items;
    for (int i = 0, count = world->active_pairs; i < count; i++) {
        const sn_pair *pair = &world->pairs.items[i];
        if (pair->flags & SN_PAIR_WATCHED)
            step->watched_links[step->watched_count++] = pair->link;
        if (pair->patch == SN_NONE || (pair->flags & SN_PAIR_PASSING))
            continue;
        const sn_body_mark *a = &marks[pair->a], *b = &marks[pair->b];
        bool is_a_solved = a->is_dynamic && a->awake_index >= 0,
             is_b_solved = b->is_dynamic && b->awake_index >= 0;
        if (!is_a_solved && !is_b_solved)
            continue;
        bool is_plain = (is_a_solved || a->awake_index < 0) && (is_b_solved || b->awake_index < 0) &&
                        !(pair->flags & (SN_PAIR_DRAGS | SN_PAIR_BOUNCY)) &&
                        !(pair->point_count & SN_MORE_PATCHES);
        if (is_plain)
            step->contacts.items[step->contacts.count++] =
                (sn_constraint){pair->patch, a->awake_index, b->awake_index, pair->point_count};
        else
            list_patches(step, pair);
    }
}

// Returns the list with those added that are listed for this body.
static sn_constraint_list find_joints(const sn_world *world, uint32_t body, sn_constraint_list joints)
{
    const sn_link *links = world->joint_graph.links.items;
    for (uint32_t end = sn_graph_first(&world->joint_graph, body); end != SN_NONE;
         end = links[end / 2].next[end % 2]) {
        uint32_t other = links[end / 2].bodies[1 - end % 2];
        if (sn_is_awake(world, other) ? end % 2 == 0 || !world->marks.items[other].is_dynamic
                                      : other == SN_NONE || world->bodies.items[other].enabled)
            joints.items[joints.count++].item = links[end / 2].value;
    }
    return joints;
}

static void list_joints(sn_step *step)
{
    const sn_world *world = step->world;
    sn_constraint_list joints = step->joints;
    for (int i = 0; i < world->awake.count && world->joint_pool.live_count > 0; i++)
        if (is_solved(world, world->awake.items[i]))
            joints = find_joints(world, world->awake.items[i], joints);
    step->joints.count = joints.count;
}

// Each list keeps its order, so it is made by one thread.
static void make_lists(void *data, int begin, int end, int worker)
{
    (void)worker;
    for (int list = begin; list < end; list++)
        (list == 0 ? list_contacts : list_joints)(data);
}

// However slow a motor is, its bodies stay awake unless it is stalled against a limit.
static void keep_running(sn_world *world, const sn_joint *joint)
{
    float stop = joint->tuning.motor_speed > 0 ? joint->impulses.upper : joint->impulses.lower;
    if (stop > 0 && joint->type != SN_JOINT_WHEEL)
        return;
    world->bodies.items[is_solved(world, joint->a) ? joint->a : joint->b].still_time = 0;
}

// Apart from finding them, so that their records can be fetched ahead, and by all threads.
static void read_joints(void *data, int begin, int end, int worker)
{
    (void)worker;
    const sn_step *step = data;
    const sn_world *world = step->world;
    for (int i = begin; i < end; i++) {
        sn_constraint *listed = &step->joints.items[i];
        if (i + AHEAD < end)
            __builtin_prefetch(&world->joints.items[listed[AHEAD].item]);
        const sn_joint *joint = &world->joints.items[listed->item];
        // Plain ball joints keep to themselves, because they need half the work.
        listed->kind = (uint8_t)(joint->features ? joint->type + 1 : 0);
        listed->features = joint->features;
        listed->a = index_unless_kinematic(world, joint->a);
        listed->b = index_unless_kinematic(world, joint->b);
    }
}

static void describe_joints(sn_step *step)
{
    sn_jobs_for(step->context->jobs, step->joints.count, JOINT_GRAIN, read_joints, step);
    for (sn_constraint *at = step->joints.items, *end = at + step->joints.count; at < end; at++) {
        const sn_joint *joint = &step->world->joints.items[at->item];
        if (at->a == KINEMATIC)
            at->a = copy_if_moving(step, joint->a);
        if (at->b == KINEMATIC)
            at->b = copy_if_moving(step, joint->b);
        if (at->features & SN_JOINT_RUNS)
            keep_running(step->world, joint);
    }
}

void sn_list_constraints(sn_step *step)
{
    sn_world *world = step->world;
    sn_scratch *scratch = world->context->scratch;
    spread_wakefulness(world);

    // Scratch memory that is never written costs nothing, so these bounds can be generous.
    int most_patches = sn_mini(world->patches.count, world->active_pairs * SN_PAIR_MAX_MANIFOLDS);
    int most_joints = world->joint_pool.live_count;
    step->contacts.items = SN_SCRATCH_NEW(scratch, sn_constraint, most_patches);
    step->bouncy.items = SN_SCRATCH_NEW(scratch, sn_constraint, most_patches);
    step->joints.items = SN_SCRATCH_NEW(scratch, sn_constraint, most_joints);
    step->watched_links = SN_SCRATCH_NEW(scratch, uint32_t, world->active_pairs);
    step->bodies = SN_SCRATCH_NEW(scratch, uint32_t, world->awake.count + most_patches + most_joints);
    step->awake_count = world->awake.count;
    for (; step->body_count < world->awake.count; step->body_count++)
        step->bodies[step->body_count] = world->awake.items[step->body_count];

    bool are_both_long = sn_mini(most_joints, world->awake.count) > JOINT_GRAIN;
    sn_jobs_for(are_both_long ? step->context->jobs : NULL, 2, 1, make_lists, step);
    describe_joints(step);
}
