// Reading a body, and pushing it.
#include "physics/world.h"

#define MAX_PUSH 1e18f // N, N s and their angular kinds

// What reading a dead body gives.
static const sn_body nobody = {.island = SN_NONE};

static const sn_body *read_body(const sn_world *world, sn_body_id id)
{
    const sn_body *body = sn_find_body(world, id);
    return body ? body : &nobody;
}

bool sn_body_is_alive(const sn_world *world, sn_body_id id)
{
    return sn_find_body(world, id);
}

uint64_t sn_body_tag(const sn_world *world, sn_body_id id)
{
    return read_body(world, id)->tag;
}

uint64_t sn_body_owner(const sn_world *world, sn_body_id id)
{
    return read_body(world, id)->owner;
}

uint32_t sn_body_wants(const sn_world *world, sn_body_id id)
{
    return read_body(world, id)->wants;
}

const sn_shape *sn_body_shape(const sn_world *world, sn_body_id id)
{
    return read_body(world, id)->shape;
}

sn_body_type sn_body_get_type(const sn_world *world, sn_body_id id)
{
    return read_body(world, id)->type;
}

sn_transform sn_body_transform(const sn_world *world, sn_body_id id)
{
    return sn_pose_of(read_body(world, id));
}

sn_transform sn_body_previous_transform(const sn_world *world, sn_body_id id)
{
    return read_body(world, id)->previous;
}

sn_vec3 sn_body_velocity(const sn_world *world, sn_body_id id)
{
    return read_body(world, id)->velocity;
}

sn_vec3 sn_body_angular_velocity(const sn_world *world, sn_body_id id)
{
    return read_body(world, id)->angular_velocity;
}

float sn_body_mass(const sn_world *world, sn_body_id id)
{
    return read_body(world, id)->mass;
}

sn_vec3 sn_body_center_of_mass(const sn_world *world, sn_body_id id)
{
    return read_body(world, id)->center;
}

sn_mat3 sn_body_inertia(const sn_world *world, sn_body_id id)
{
    const sn_body *body = read_body(world, id);
    sn_mat3 axes = sn_mat3_from_quat(sn_quat_mul(body->rotation, body->principal));
    return sn_mat3_mul(sn_mat3_mul(axes, sn_mat3_diagonal(body->moments)), sn_mat3_transpose(axes));
}

sn_vec3 sn_body_point_velocity(const sn_world *world, sn_body_id id, sn_vec3 point)
{
    const sn_body *body = read_body(world, id);
    return sn_vec3_add(body->velocity,
                       sn_vec3_cross(body->angular_velocity, sn_vec3_sub(point, body->center)));
}

sn_vec3 sn_body_surface_velocity(const sn_world *world, sn_body_id id, sn_vec3 normal)
{
    const sn_body *body = read_body(world, id);
    return sn_vec3_reject(sn_quat_rotate(body->rotation, body->surface_velocity), normal);
}

float sn_body_inverse_mass_at(const sn_world *world, sn_body_id id, sn_vec3 point, sn_vec3 direction)
{
    const sn_body *body = read_body(world, id);
    sn_vec3 lever = sn_vec3_cross(sn_vec3_sub(point, body->center), direction);
    return sn_vec3_dot(direction, sn_vec3_mul(sn_inverse_mass(body), direction)) +
           sn_vec3_dot(lever, sn_mat3_apply(sn_inverse_inertia(body, body->moments), lever));
}

sn_transform sn_body_predict(const sn_world *world, sn_body_id id, float dt)
{
    const sn_body *body = read_body(world, id);
    if (body->has_target)
        return body->target;
    if (!body->shape || !sn_is_awake(world, id.handle.index))
        return sn_pose_of(body);
    sn_quat turn = sn_quat_from_rotation_vector(sn_vec3_scale(body->angular_velocity, dt));
    sn_quat rotation = sn_quat_normalize(sn_quat_mul(turn, body->rotation));
    sn_vec3 center = sn_vec3_add_scaled(body->center, body->velocity, dt);
    return (sn_transform){sn_vec3_sub(center, sn_quat_rotate(rotation, body->local_center)), rotation};
}

static bool set_motion(sn_world *world, sn_body_id id, sn_vec3 velocity, sn_vec3 angular_velocity)
{
    sn_body *body = &world->bodies.items[id.handle.index];
    body->velocity = velocity;
    body->angular_velocity = angular_velocity;
    body->has_target = false;
    sn_restrict_velocity(body);
    sn_wake_body(world, id.handle.index);
    sn_refit_body(world, id.handle.index);
    return true;
}

bool sn_body_set_velocity(sn_world *world, sn_body_id id, sn_vec3 velocity, sn_error *error)
{
    sn_body *body = sn_writable_body(world, id, error);
    return body && sn_check_vector(velocity, SN_MAX_SPEED, "the velocity", error) &&
           set_motion(world, id, velocity, body->angular_velocity);
}

bool sn_body_set_angular_velocity(sn_world *world, sn_body_id id, sn_vec3 velocity, sn_error *error)
{
    sn_body *body = sn_writable_body(world, id, error);
    return body && sn_check_vector(velocity, SN_MAX_SPEED, "the angular velocity", error) &&
           set_motion(world, id, body->velocity, velocity);
}

bool sn_body_add_velocity(sn_world *world, sn_body_id id, sn_vec3 linear, sn_vec3 angular, sn_error *error)
{
    sn_body *body = sn_writable_body(world, id, error);
    return body && sn_check_vector(linear, SN_MAX_SPEED, "the velocity", error) &&
           sn_check_vector(angular, SN_MAX_SPEED, "the angular velocity", error) &&
           set_motion(world, id, sn_vec3_add(body->velocity, linear),
                      sn_vec3_add(body->angular_velocity, angular));
}

bool sn_body_move_to(sn_world *world, sn_body_id id, sn_transform target, float dt, sn_error *error)
{
    sn_body *body = sn_writable_body(world, id, error);
    if (!body || !sn_check_pose(target, error) || !sn_check_range(dt, 1e-6f, 1e3f, "the step", error))
        return false;
    if (body->type != SN_BODY_KINEMATIC)
        return sn_fail(
            error,
            "only a kinematic body can be moved to a place; set the velocity or the position of others");
    if (!body->enabled)
        return sn_body_teleport(world, id, target, error);
    target.rotation = sn_quat_normalize(target.rotation);
    sn_vec3 travel = sn_vec3_sub(sn_transform_point(target, body->local_center), body->center);
    sn_vec3 turn = sn_quat_to_rotation_vector(sn_quat_mul(target.rotation, sn_quat_inverse(body->rotation)));
    set_motion(world, id, sn_vec3_scale(travel, 1 / dt), sn_vec3_scale(turn, 1 / dt));
    body->target = target;
    body->has_target = true;
    return true;
}

// The moment of a push at a point, after checking both.
static inline bool moment_of(const sn_body *body, sn_vec3 push, const sn_vec3 *point, const char *what,
                             sn_vec3 *moment, sn_error *error)
{
    if (!sn_check_vector(push, MAX_PUSH, what, error) ||
        (point && !sn_check_vector(*point, 2 * SN_MAX_COORDINATE, "the point", error)))
        return false;
    *moment = point ? sn_vec3_cross(sn_vec3_sub(*point, body->center), push) : SN_VEC3_ZERO;
    return true;
}

static inline bool motion_after(const sn_body *body, sn_vec3 linear, sn_vec3 angular, sn_vec3 *velocity,
                                sn_vec3 *spin, sn_error *error)
{
    *velocity = sn_vec3_add(body->velocity, sn_vec3_mul(sn_inverse_mass(body), linear));
    *spin =
        sn_vec3_add(body->angular_velocity, sn_mat3_apply(sn_inverse_inertia(body, body->moments), angular));
    return sn_check_vector(*velocity, SN_MAX_SPEED, "the velocity after the impulse", error) &&
           sn_check_vector(*spin, MAX_PUSH, "the angular velocity after the impulse", error);
}

static bool kick(sn_world *world, sn_body_id id, sn_vec3 linear, sn_vec3 angular, sn_error *error)
{
    const sn_body *body = &world->bodies.items[id.handle.index];
    sn_vec3 velocity, spin;
    return body->type != SN_BODY_DYNAMIC || (motion_after(body, linear, angular, &velocity, &spin, error) &&
                                             set_motion(world, id, velocity, spin));
}

bool sn_body_check_push(sn_world *world, sn_body_id id, const sn_push *push, sn_error *error)
{
    const sn_body *body = sn_writable_body(world, id, error);
    sn_vec3 moment, velocity, spin;
    if (!body ||
        !moment_of(body, push->linear, push->point, push->is_impulse ? "the impulse" : "the force", &moment,
                   error) ||
        !sn_check_vector(push->angular, MAX_PUSH, push->is_impulse ? "the impulse" : "the torque", error))
        return false;
    sn_body freed = *body;
    freed.type = SN_BODY_DYNAMIC;
    return !push->is_impulse || !(body->mass > 0) ||
           motion_after(&freed, push->linear, sn_vec3_add(moment, push->angular), &velocity, &spin, error);
}

bool sn_body_apply_impulse(sn_world *world, sn_body_id id, sn_vec3 impulse, const sn_vec3 *point,
                           sn_error *error)
{
    sn_body *body = sn_writable_body(world, id, error);
    sn_vec3 moment;
    return body && moment_of(body, impulse, point, "the impulse", &moment, error) &&
           kick(world, id, impulse, moment, error);
}

bool sn_body_apply_angular_impulse(sn_world *world, sn_body_id id, sn_vec3 impulse, sn_error *error)
{
    return sn_writable_body(world, id, error) && sn_check_vector(impulse, MAX_PUSH, "the impulse", error) &&
           kick(world, id, SN_VEC3_ZERO, impulse, error);
}

static inline bool push(sn_world *world, sn_body_id id, sn_vec3 force, const sn_vec3 *torque)
{
    sn_body *body = &world->bodies.items[id.handle.index];
    if (body->type != SN_BODY_DYNAMIC || !body->enabled)
        return true;
    body->force = sn_vec3_add(body->force, force);
    if (torque)
        body->torque = sn_vec3_add(body->torque, *torque);
    sn_wake_body(world, id.handle.index);
    return true;
}

bool sn_body_apply_force(sn_world *world, sn_body_id id, sn_vec3 force, const sn_vec3 *point, sn_error *error)
{
    sn_body *body = sn_writable_body(world, id, error);
    if (!point)
        return body && sn_check_vector(force, MAX_PUSH, "the force", error) && push(world, id, force, NULL);
    sn_vec3 moment;
    return body && moment_of(body, force, point, "the force", &moment, error) &&
           push(world, id, force, &moment);
}

bool sn_body_apply_load(sn_world *world, sn_body_id id, sn_vec3 force, sn_vec3 point, sn_error *error)
{
    sn_body *body = sn_writable_body(world, id, error);
    sn_vec3 moment;
    if (!body || !moment_of(body, force, &point, "the load", &moment, error))
        return false;
    if (body->type == SN_BODY_DYNAMIC && sn_is_awake(world, id.handle.index)) {
        body->force = sn_vec3_add(body->force, force);
        body->torque = sn_vec3_add(body->torque, moment);
    }
    return true;
}

bool sn_body_apply_torque(sn_world *world, sn_body_id id, sn_vec3 torque, sn_error *error)
{
    return sn_writable_body(world, id, error) && sn_check_vector(torque, MAX_PUSH, "the torque", error) &&
           push(world, id, SN_VEC3_ZERO, &torque);
}

bool sn_body_is_awake(const sn_world *world, sn_body_id id)
{
    return sn_find_body(world, id) && sn_is_awake(world, id.handle.index);
}

bool sn_body_set_awake(sn_world *world, sn_body_id id, bool awake, sn_error *error)
{
    if (!sn_writable_body(world, id, error))
        return false;
    if (awake)
        sn_wake_body(world, id.handle.index);
    else if (sn_is_awake(world, id.handle.index))
        sn_put_island_to_sleep(world, id.handle.index);
    return true;
}
