// Creating, changing and destroying bodies.
#include "physics/world.h"

sn_body_def sn_default_body_def(void)
{
    return (sn_body_def){.type = SN_BODY_DYNAMIC,
                         .rotation = SN_QUAT_IDENTITY,
                         .density = 1000,
                         .friction = 0.6f,
                         .gravity_scale = 1,
                         .category = 1,
                         .sleep_speed = 0.04f,
                         .impact_speed = 1,
                         .can_sleep = true,
                         .enabled = true};
}

sn_body *sn_writable_body(sn_world *world, sn_body_id id, sn_error *error)
{
    sn_body *body = sn_find_body(world, id);
    if (!body)
        sn_fail(error, "the body has been destroyed");
    return body && sn_check_idle(world, error) ? body : NULL;
}

static void take_options(sn_world *world, uint32_t index, const sn_body_def *def)
{
    sn_body *body = &world->bodies.items[index];
    sn_shape *old_shape = (sn_shape *)body->shape;
    body->shape = sn_shape_retain((sn_shape *)def->shape);
    sn_shape_release(world->heap, old_shape);
    body->type = (uint8_t)def->type;
    body->velocity = def->velocity;
    body->angular_velocity = def->angular_velocity;
    body->density = def->density;
    body->mass = def->mass;
    body->is_mass_given = def->mass != 0;
    body->min_inertia = def->min_inertia;
    body->friction = def->friction;
    body->restitution = def->restitution;
    body->linear_damping = def->linear_damping;
    body->angular_damping = def->angular_damping;
    body->gravity_scale = def->gravity_scale;
    body->category = def->category;
    body->ignores = def->ignores;
    body->group = def->group;
    body->assembly = def->assembly;
    body->contacts = (uint8_t)def->contacts;
    body->locks = (uint8_t)def->locks;
    body->wants = (uint8_t)def->wants;
    body->sensor = def->sensor;
    body->sleep_speed = def->sleep_speed;
    body->can_sleep = def->can_sleep;
    body->bullet = def->bullet;
    body->enabled = def->enabled;
    body->tag = def->tag;
    body->owner = def->owner;
    body->rolling_resistance = def->rolling_resistance;
    body->surface_velocity = def->surface_velocity;
    body->mass_offset = def->mass_offset;
    body->impact_speed = def->impact_speed;
    world->marks.items[index].is_dynamic = def->type == SN_BODY_DYNAMIC;
    world->marks.items[index].is_kinematic = def->type == SN_BODY_KINEMATIC;
    sn_weigh_body(body);
    sn_restrict_velocity(body);
    body->center = sn_transform_point(sn_pose_of(body), body->local_center);
}

static void place(sn_body *body, sn_transform pose)
{
    body->position = pose.position;
    body->rotation = sn_quat_normalize(pose.rotation);
    body->center = sn_transform_point(sn_pose_of(body), body->local_center);
    body->previous = sn_pose_of(body);
}

static void enter_world(sn_world *world, uint32_t index)
{
    if (world->bodies.items[index].type != SN_BODY_STATIC)
        sn_join_awake(world, index);
    sn_add_proxy(world, index);
    sn_suspect_overlap(world, index);
}

// After a jump, what its joints last bore is no guide, and their gaps are closed gently.
static void restart_joints(sn_world *world, uint32_t index)
{
    SN_FOR_EACH (end, &world->joint_graph, index)
        sn_restart_joint(world, &world->joints.items[sn_graph_value(&world->joint_graph, end)]);
}

static void wake_jointed(sn_world *world, uint32_t index)
{
    SN_FOR_EACH (end, &world->joint_graph, index)
        sn_wake_body(world, sn_graph_other(&world->joint_graph, end));
}

// Its pairs stay, for a body that comes straight back.
static void leave_world(sn_world *world, uint32_t index)
{
    sn_wake_body(world, index);
    sn_disturb_pairs(world, index, true);
    wake_jointed(world, index);
    if (sn_is_awake(world, index))
        sn_leave_awake(world, index);
    sn_broad_phase_remove(world->broad_phase, index);
}

void sn_disable_body(sn_world *world, uint32_t body)
{
    leave_world(world, body);
    world->bodies.items[body].enabled = false;
    SN_FOR_EACH (end, &world->pair_graph, body)
        sn_destroy_pair(world, end / 2);
}

sn_body_id sn_body_create(sn_world *world, const sn_body_def *def, sn_error *error)
{
    if (!sn_check_idle(world, error) || !sn_check_body_def(def, error) ||
        !sn_heap_admit(world->heap, 2 * sizeof(sn_body), error))
        return (sn_body_id){0};
    sn_handle handle = sn_pool_acquire(world->heap, &world->body_pool);
    SN_ARRAY_RESIZE(world->heap, &world->bodies, sn_pool_slot_count(&world->body_pool));
    SN_ARRAY_RESIZE(world->heap, &world->marks, world->bodies.count);
    sn_body *body = &world->bodies.items[handle.index];
    *body = (sn_body){.generation = handle.generation, .island = SN_NONE, .next_in_island = SN_NONE};
    world->marks.items[handle.index] = (sn_body_mark){.awake_index = -1, .refinement = SN_UNWEIGHED};
    place(body, (sn_transform){def->position, def->rotation});
    take_options(world, handle.index, def);
    if (def->enabled)
        enter_world(world, handle.index);
    return (sn_body_id){handle};
}

void sn_body_destroy(sn_world *world, sn_body_id id)
{
    sn_body *body = sn_writable_body(world, id, NULL);
    if (!body)
        return;
    uint32_t index = id.handle.index;
    if (body->enabled)
        sn_disable_body(world, index);
    SN_FOR_EACH (end, &world->joint_graph, index)
        sn_remove_joint(world, sn_graph_value(&world->joint_graph, end));
    SN_FOR_EACH (end, &world->shield_graph, index)
        sn_graph_unlink(world->heap, &world->shield_graph, end / 2);
    SN_FOR_EACH (end, &world->admit_graph, index)
        sn_graph_unlink(world->heap, &world->admit_graph, end / 2);
    sn_shape_release(world->heap, (sn_shape *)body->shape);
    body->shape = NULL;
    sn_pool_release(world->heap, &world->body_pool, id.handle);
}

sn_body_def sn_body_describe(const sn_world *world, sn_body_id id)
{
    const sn_body *body = sn_find_body(world, id);
    if (!body)
        return (sn_body_def){0};
    return (sn_body_def){
        .shape = body->shape,
        .type = body->type,
        .position = body->position,
        .rotation = body->rotation,
        .velocity = body->velocity,
        .angular_velocity = body->angular_velocity,
        .density = body->density,
        .mass = body->is_mass_given ? body->mass : 0,
        .min_inertia = body->min_inertia,
        .friction = body->friction,
        .restitution = body->restitution,
        .linear_damping = body->linear_damping,
        .angular_damping = body->angular_damping,
        .gravity_scale = body->gravity_scale,
        .category = body->category,
        .ignores = body->ignores,
        .group = body->group,
        .assembly = body->assembly,
        .contacts = body->contacts,
        .locks = body->locks,
        .wants = body->wants,
        .sensor = body->sensor,
        .sleep_speed = body->sleep_speed,
        .can_sleep = body->can_sleep,
        .bullet = body->bullet,
        .enabled = body->enabled,
        .tag = body->tag,
        .owner = body->owner,
        .rolling_resistance = body->rolling_resistance,
        .surface_velocity = body->surface_velocity,
        .mass_offset = body->mass_offset,
        .impact_speed = body->impact_speed,
    };
}

static bool same_filter(const sn_body_def *a, const sn_body_def *b)
{
    return a->type == b->type && a->category == b->category && a->ignores == b->ignores &&
           a->group == b->group && a->assembly == b->assembly && a->contacts == b->contacts &&
           a->sensor == b->sensor && a->enabled == b->enabled;
}

static bool same_surface(const sn_body_def *a, const sn_body_def *b)
{
    return a->shape == b->shape && a->friction == b->friction && a->restitution == b->restitution &&
           sn_vec3_equal(a->surface_velocity, b->surface_velocity);
}

static bool same_motion(const sn_body_def *a, const sn_body_def *b)
{
    return sn_vec3_equal(a->velocity, b->velocity) &&
           sn_vec3_equal(a->angular_velocity, b->angular_velocity) && a->density == b->density &&
           a->mass == b->mass && a->min_inertia == b->min_inertia && a->gravity_scale == b->gravity_scale &&
           a->locks == b->locks && a->can_sleep == b->can_sleep;
}

bool sn_body_update(sn_world *world, sn_body_id id, const sn_body_def *def, sn_error *error)
{
    sn_body *body = sn_writable_body(world, id, error);
    if (!body || !sn_check_body_def(def, error))
        return false;
    uint32_t index = id.handle.index;
    sn_body_def old = sn_body_describe(world, id);
    bool is_moved =
        !sn_vec3_equal(old.position, def->position) || !sn_quat_equal(old.rotation, def->rotation);
    bool is_refiled = old.enabled != def->enabled || old.type != def->type;
    bool is_upset = is_moved || !sn_vec3_equal(old.mass_offset, def->mass_offset) ||
                    !same_filter(&old, def) || !same_surface(&old, def);
    // A rolling resistance may follow the body's speed from step to step, so it leaves the joints alone.
    bool is_disturbed = is_upset || old.rolling_resistance != def->rolling_resistance;

    float old_mass = body->mass;

    if (old.enabled && is_refiled)
        leave_world(world, index);
    if (is_moved)
        place(body, (sn_transform){def->position, def->rotation});
    take_options(world, index, def);
    body->has_target &= !is_refiled && !is_moved && sn_vec3_equal(old.velocity, def->velocity);
    if (is_refiled)
        body->previous = sn_pose_of(body);
    if (def->enabled && is_refiled)
        enter_world(world, index);

    if (is_disturbed || !same_motion(&old, def)) {
        sn_wake_body(world, index);
        sn_refit_body(world, index);
    }
    // What it bore while it was held or heavier would now throw it.
    if (old.type != def->type || (old.locks & ~def->locks) || body->mass < old_mass / 2)
        sn_forget_contact_impulses(world, index);
    if (is_moved || old.shape != def->shape || !same_filter(&old, def))
        sn_suspect_overlap(world, index);
    if (!same_filter(&old, def))
        sn_refilter_pairs(world, index);
    if (is_disturbed || old.wants != def->wants)
        sn_disturb_pairs(world, index, is_disturbed || ((old.wants ^ def->wants) & SN_WANT_FILTER));
    if (is_upset || old.locks != def->locks) {
        wake_jointed(world, index);
        restart_joints(world, index);
    }
    return true;
}

bool sn_body_teleport(sn_world *world, sn_body_id id, sn_transform transform, sn_error *error)
{
    sn_body *body = sn_writable_body(world, id, error);
    if (!body || !sn_check_pose(transform, error))
        return false;
    bool is_jump = sn_vec3_distance(body->position, transform.position) > 5 * SN_CONTACT_MARGIN ||
                   fabsf(sn_quat_dot(body->rotation, sn_quat_normalize(transform.rotation))) < 0.995f;
    place(body, transform);
    if (body->has_target)
        body->velocity = body->angular_velocity = SN_VEC3_ZERO;
    body->has_target = false;
    sn_wake_body(world, id.handle.index);
    sn_refit_body(world, id.handle.index);
    sn_disturb_pairs(world, id.handle.index, true);
    sn_suspect_overlap(world, id.handle.index);
    wake_jointed(world, id.handle.index);
    if (is_jump)
        restart_joints(world, id.handle.index);
    return true;
}

bool sn_body_ignore(sn_world *world, sn_body_id a, sn_body_id b, bool ignore, sn_error *error)
{
    if (!sn_writable_body(world, a, error) || !sn_writable_body(world, b, error))
        return false;
    if (a.handle.index == b.handle.index)
        return sn_fail(error, "a body cannot ignore itself");
    sn_graph *shields = &world->shield_graph;
    uint32_t found = SN_NONE;
    SN_FOR_EACH (end, shields, a.handle.index)
        if (sn_graph_other(shields, end) == b.handle.index && sn_graph_value(shields, end) == SN_NONE)
            found = end / 2;
    if (ignore == (found != SN_NONE))
        return true;
    if (ignore)
        sn_graph_link(world->heap, shields, a.handle.index, b.handle.index, SN_NONE);
    else
        sn_graph_unlink(world->heap, shields, found);
    sn_shield_changed(world, a.handle.index, b.handle.index);
    return true;
}

bool sn_body_admit(sn_world *world, sn_body_id a, sn_body_id b, bool admit, sn_error *error)
{
    if (!sn_writable_body(world, a, error) || !sn_writable_body(world, b, error))
        return false;
    if (a.handle.index == b.handle.index)
        return sn_fail(error, "a body cannot admit itself");
    uint32_t found = sn_graph_find(&world->admit_graph, a.handle.index, b.handle.index);
    if (admit == (found != SN_NONE))
        return true;
    if (admit)
        sn_graph_link(world->heap, &world->admit_graph, a.handle.index, b.handle.index, SN_NONE);
    else
        sn_graph_unlink(world->heap, &world->admit_graph, found);
    sn_shield_changed(world, a.handle.index, b.handle.index);
    return true;
}
