// Creating, changing, reading and breaking joints.
#include "physics/world.h"

#include <string.h>

#define MAX_FORCE 1e18f

sn_joint_def sn_default_joint_def(sn_joint_type type)
{
    return (sn_joint_def){.type = type,
                          .frame_a = SN_TRANSFORM_IDENTITY,
                          .frame_b = SN_TRANSFORM_IDENTITY,
                          .swing = SN_PI / 4,
                          .spring = {.damping = 0.7f},
                          .up = SN_VEC3_Y,
                          .drive = {.target = SN_QUAT_IDENTITY, .damping = 1, .max_torque = MAX_FORCE}};
}

static sn_joint *find_joint(const sn_world *world, sn_joint_id id)
{
    return sn_pool_is_live(&world->joint_pool, id.handle) ? &world->joints.items[id.handle.index] : NULL;
}

static sn_joint *writable_joint(sn_world *world, sn_joint_id id, sn_error *error)
{
    sn_joint *joint = find_joint(world, id);
    if (!joint)
        sn_fail(error, "the joint has been destroyed");
    return joint && sn_check_idle(world, error) ? joint : NULL;
}

static sn_transform pose_or_world(const sn_world *world, sn_body_id id)
{
    return sn_handle_is_null(id.handle) ? SN_TRANSFORM_IDENTITY : sn_body_transform(world, id);
}

static bool check_bodies(const sn_world *world, const sn_joint_def *def, sn_error *error)
{
    if (!sn_find_body(world, def->a) || (!sn_handle_is_null(def->b.handle) && !sn_find_body(world, def->b)))
        return sn_fail(error, "a body of the joint is missing or has been destroyed");
    return !sn_handle_equal(def->a.handle, def->b.handle) ||
           sn_fail(error, "a joint cannot join a body to itself");
}

bool sn_joint_def_place(const sn_world *world, sn_joint_def *def, sn_vec3 anchor_a, sn_vec3 anchor_b,
                        sn_vec3 axis, sn_error *error)
{
    if (!check_bodies(world, def, error) ||
        !sn_check_vector(anchor_a, SN_MAX_COORDINATE, "the anchor", error) ||
        !sn_check_vector(anchor_b, SN_MAX_COORDINATE, "the anchor", error) ||
        !sn_check_vector(axis, 1e9f, "the axis", error))
        return false;
    if (sn_vec3_length(axis) < 1e-9f)
        return sn_fail(error, "a joint's axis cannot be zero");
    sn_quat frame = sn_quat_between(SN_VEC3_Z, axis);
    def->frame_a = sn_transform_relative(pose_or_world(world, def->a), (sn_transform){anchor_a, frame});
    def->frame_b = sn_transform_relative(pose_or_world(world, def->b), (sn_transform){anchor_b, frame});
    def->length = sn_vec3_distance(anchor_a, anchor_b);
    return true;
}

void sn_joint_def_place_up(const sn_world *world, sn_joint_def *def, sn_vec3 up)
{
    sn_quat frame = sn_quat_mul(pose_or_world(world, def->b).rotation, def->frame_b.rotation);
    def->up = sn_vec3_normalize(sn_quat_unrotate(frame, up));
}

static bool check_drive(const sn_joint_drive *drive, sn_error *error)
{
    return (drive->hertz == 0 || sn_check_pose((sn_transform){.rotation = drive->target}, error)) &&
           sn_check_vector(drive->velocity, SN_MAX_SPEED, "the drive's velocity", error) &&
           sn_check_range(drive->hertz, 0, 1e4f, "the drive's hertz", error) &&
           sn_check_range(drive->damping, 0, 1e4f, "the drive's damping", error) &&
           sn_check_range(drive->viscosity, 0, MAX_FORCE, "the drive's viscosity", error) &&
           (drive->viscosity == 0 || drive->hertz == 0 || drive->inertia > 0 ||
            sn_fail(error, "a drive with both hertz and viscosity needs an inertia")) &&
           sn_check_range(drive->max_torque, 0, INFINITY, "the drive's max_torque", error) &&
           sn_check_range(drive->inertia, 0, MAX_FORCE, "the drive's inertia", error);
}

static bool check_wheel(const sn_joint_def *def, sn_error *error)
{
    if (!sn_check_vector(def->up, 1e9f, "up", error) ||
        !sn_check_range(def->steer, -SN_PI, SN_PI, "steer", error))
        return false;
    sn_vec3 up = sn_vec3_normalize(def->up);
    return up.x * up.x + up.y * up.y > 1e-4f ||
           sn_fail(error, "a wheel's up cannot be zero or along its axis");
}

static bool check_options(const sn_joint_def *def, sn_error *error)
{
    if ((unsigned)def->type > SN_JOINT_WHEEL)
        return sn_fail(error, "there is no joint type %d", (int)def->type);
    bool wraps = def->type == SN_JOINT_CONE || def->type == SN_JOINT_BALL;
    float reach = wraps ? SN_PI + 1e-5f : SN_MAX_COORDINATE;
    if (def->limited && (!sn_check_range(def->lower, -reach, reach, "the lower limit", error) ||
                         !sn_check_range(def->upper, -reach, reach, "the upper limit", error)))
        return false;
    if (def->limited && def->lower > def->upper)
        return sn_fail(error, "the lower limit (%g) is above the upper one (%g)", (double)def->lower,
                       (double)def->upper);
    return sn_check_pose(def->frame_a, error) && sn_check_pose(def->frame_b, error) &&
           sn_check_range(def->length, 0, SN_MAX_COORDINATE, "the length", error) &&
           sn_check_range(def->swing, 0, SN_PI + 1e-5f, "the swing", error) &&
           sn_check_range(def->motor.speed, -SN_MAX_SPEED, SN_MAX_SPEED, "the motor's speed", error) &&
           sn_check_range(def->motor.max_force, 0, INFINITY, "the motor's max_force", error) &&
           sn_check_range(def->spring.hertz, 0, 1e4f, "the spring's hertz", error) &&
           sn_check_range(def->spring.damping, 0, 1e4f, "the spring's damping", error) &&
           sn_check_range(def->spring.target, -SN_MAX_COORDINATE, SN_MAX_COORDINATE, "the spring's target",
                          error) &&
           sn_check_range(def->spring.stiffness, 0, MAX_FORCE, "the spring's stiffness", error) &&
           (def->type != SN_JOINT_WHEEL || check_wheel(def, error)) && check_drive(&def->drive, error) &&
           sn_check_range(def->friction, 0, MAX_FORCE, "the joint's friction", error) &&
           sn_check_range(def->damping, 0, 1e6f, "the joint's damping", error) &&
           sn_check_range(def->break_force, 0, INFINITY, "break_force", error);
}

static void wake_ends(sn_world *world, const sn_joint *joint)
{
    sn_wake_body(world, joint->a);
    sn_wake_body(world, joint->b);
}

static void set_shield(sn_world *world, uint32_t index, bool is_shielded)
{
    sn_joint *joint = &world->joints.items[index];
    if (joint->b == SN_NONE || is_shielded == (joint->shield != SN_NONE))
        return;
    if (is_shielded) {
        joint->shield = sn_graph_link(world->heap, &world->shield_graph, joint->a, joint->b, index);
    } else {
        sn_graph_unlink(world->heap, &world->shield_graph, joint->shield);
        joint->shield = SN_NONE;
    }
    sn_shield_changed(world, joint->a, joint->b);
}

static void take_options(sn_world *world, uint32_t index, const sn_joint_def *def)
{
    sn_joint *joint = &world->joints.items[index];
    sn_keep_joint_def(world->heap, joint, def);
    sn_tune_joint(world, joint);
    set_shield(world, index, !def->collide);
    wake_ends(world, joint);
}

sn_joint_id sn_joint_create(sn_world *world, const sn_joint_def *def, sn_error *error)
{
    if (!sn_check_idle(world, error) || !check_bodies(world, def, error) || !check_options(def, error) ||
        !sn_heap_admit(world->heap, 2 * sizeof(sn_joint), error))
        return (sn_joint_id){0};
    sn_handle handle = sn_pool_acquire(world->heap, &world->joint_pool);
    SN_ARRAY_RESIZE(world->heap, &world->joints, sn_pool_slot_count(&world->joint_pool));
    sn_joint *joint = &world->joints.items[handle.index];
    *joint = (sn_joint){.a = def->a.handle.index,
                        .b = sn_handle_is_null(def->b.handle) ? SN_NONE : def->b.handle.index,
                        .type = (uint8_t)def->type,
                        .serial = world->joints_made++,
                        .shield = SN_NONE};
    sn_keep_joint_def(world->heap, joint, def);
    sn_restart_joint(world, joint);
    joint->link = sn_graph_link(world->heap, &world->joint_graph, joint->a, joint->b, handle.index);
    take_options(world, handle.index, def);
    return (sn_joint_id){handle};
}

void sn_remove_joint(sn_world *world, uint32_t joint)
{
    wake_ends(world, &world->joints.items[joint]);
    set_shield(world, joint, false);
    sn_free_joint_def(world->heap, &world->joints.items[joint]);
    sn_graph_unlink(world->heap, &world->joint_graph, world->joints.items[joint].link);
    sn_pool_release(world->heap, &world->joint_pool, sn_pool_handle_at(&world->joint_pool, (int)joint));
}

void sn_joint_destroy(sn_world *world, sn_joint_id id)
{
    if (writable_joint(world, id, NULL))
        sn_remove_joint(world, id.handle.index);
}

void sn_break_overloaded_joints(sn_step *step)
{
    sn_world *world = step->world;
    for (int n = 0; n < step->joints.count; n++) {
        const sn_constraint *at = &step->joints.items[n];
        const sn_joint *joint = &world->joints.items[at->item];
        if (!(at->features & SN_JOINT_CAN_BREAK) ||
            (joint->impulses.strength > 0 &&
             sn_vec3_length(joint->impulses.force) <= sn_def_of_joint(joint).break_force))
            continue;
        sn_physics_event event = {
            SN_EVENT_JOINT_BREAK, .joint = {sn_pool_handle_at(&world->joint_pool, (int)at->item)},
            .joint_tag = joint->options.tag, .impulse = sn_vec3_length(joint->impulses.force) * step->dt};
        sn_report(world, event, joint->a, joint->b);
        sn_remove_joint(world, at->item);
    }
}

bool sn_joint_is_alive(const sn_world *world, sn_joint_id id)
{
    return find_joint(world, id);
}

sn_joint_def sn_joint_describe(const sn_world *world, sn_joint_id id)
{
    const sn_joint *joint = find_joint(world, id);
    return joint ? sn_def_of_joint(joint) : (sn_joint_def){0};
}

bool sn_joint_update(sn_world *world, sn_joint_id id, const sn_joint_def *def, sn_error *error)
{
    const sn_joint *joint = writable_joint(world, id, error);
    if (!joint || !check_options(def, error))
        return false;
    if (def->type != (sn_joint_type)joint->type || !sn_handle_equal(def->a.handle, joint->options.a.handle) ||
        !sn_handle_equal(def->b.handle, joint->options.b.handle))
        return sn_fail(error, "a joint's type and bodies cannot be changed: destroy it and make another");
    take_options(world, id.handle.index, def);
    return true;
}

bool sn_joint_set_drive(sn_world *world, sn_joint_id id, const sn_joint_drive *drive, sn_error *error)
{
    sn_joint *joint = writable_joint(world, id, error);
    if (!joint || !check_drive(drive, error))
        return false;
    sn_joint_def def = sn_def_of_joint(joint);
    if (memcmp(drive, &def.drive, sizeof *drive) != 0) {
        def.drive = *drive;
        sn_keep_joint_def(world->heap, joint, &def);
        sn_tune_joint(world, joint);
        wake_ends(world, joint);
    }
    return true;
}

sn_joint_state sn_joint_get_state(const sn_world *world, sn_joint_id id)
{
    const sn_joint *joint = find_joint(world, id);
    if (!joint)
        return (sn_joint_state){0};
    const sn_joint_def given = sn_def_of_joint(joint), *def = &given;
    sn_joint_state state = {.frame_a = sn_transform_mul(pose_or_world(world, def->a), def->frame_a),
                            .frame_b = sn_transform_mul(pose_or_world(world, def->b), def->frame_b),
                            .force = joint->impulses.force,
                            .torque = joint->impulses.torque};
    sn_vec3 up = sn_quat_rotate(state.frame_b.rotation, sn_vec3_normalize(def->up));
    state.frame_b.rotation = sn_quat_mul(state.frame_b.rotation, sn_steering(def));
    sn_quat relative = sn_quat_relative(state.frame_b.rotation, state.frame_a.rotation);
    state.angle = sn_quat_twist_angle(relative, SN_VEC3_Z);
    if (def->type == SN_JOINT_HINGE || def->type == SN_JOINT_WHEEL || def->limited)
        state.angle = joint->impulses.angle + sn_wrap_angle(state.angle - joint->impulses.angle);
    state.swing = 2 * sn_atan2f(sqrtf(relative.x * relative.x + relative.y * relative.y),
                                sqrtf(relative.z * relative.z + relative.w * relative.w));

    sn_vec3 axis = sn_quat_rotate(state.frame_b.rotation, SN_VEC3_Z),
            gap = sn_vec3_sub(state.frame_a.position, state.frame_b.position);
    sn_vec3 velocity =
        sn_vec3_sub(sn_body_angular_velocity(world, def->a), sn_body_angular_velocity(world, def->b));
    if (def->type == SN_JOINT_DISTANCE || def->type == SN_JOINT_SLIDER) {
        axis = def->type == SN_JOINT_DISTANCE ? sn_vec3_normalize(gap) : axis;
        state.offset = sn_vec3_dot(gap, axis) - (def->type == SN_JOINT_DISTANCE ? def->length : 0);
        velocity = sn_vec3_sub(sn_body_point_velocity(world, def->a, state.frame_a.position),
                               sn_body_point_velocity(world, def->b, state.frame_a.position));
    }
    if (def->type == SN_JOINT_WHEEL)
        state.offset = sn_vec3_dot(gap, up);
    state.speed = sn_vec3_dot(velocity, axis);
    return state;
}
