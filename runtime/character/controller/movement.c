// One tick of a controller: riding, leaning on loose bodies, walking or falling, and what it touches.
#include "character/common/upright.h"
#include "character/controller/controller.h"
#include "character/controller/half_spaces.h"
#include <sinew/character/cast.h>
#include <sinew/physics/query.h>

static const float BRAKING = 8;           // m/s^2 at which the ground stops a character that was knocked back
static const float TERMINAL_SPEED = 100;  // m/s
static const float LIFT_OFF_SPEED = 0.3f; // m/s: a slighter knock upwards leaves it on the ground
static const float STEP_SMOOTHING = 0.1f; // seconds
static const float TOUCH_MARGIN = 0.04f;  // of the radius

enum { MAX_LOOSE_SURFACES = 16 };

sn_surroundings_query sn_query_around(const sn_controller *controller, const sn_figure *figure, float reach)
{
    float radius = controller ? controller->shape.radius : 0;
    float height = controller ? controller->shape.height : figure->height;
    sn_vec3 feet = figure->transform.position;
    sn_aabb body = {sn_vec3_sub(feet, sn_v3(radius, 0, radius)),
                    sn_vec3_add(feet, sn_v3(radius, height, radius))};
    return (sn_surroundings_query){.bounds = sn_aabb_grow(body, reach),
                                   .as_body = controller ? controller->body : (sn_body_id){SN_HANDLE_NULL},
                                   .self = sn_capsule_owner(figure->identity.character)};
}

void sn_gather_around(const sn_controller *controller, const sn_environment *env, const sn_figure *figure,
                      float reach, sn_surroundings *around)
{
    sn_surroundings_query query = sn_query_around(controller, figure, reach);
    query.dt = env->stepping ? env->dt : 0;
    sn_surroundings_gather(around, env->world, &query);
    if (controller)
        sn_skip_passing(controller, around);
}

void sn_skip_passing(const sn_controller *controller, sn_surroundings *around)
{
    for (int i = 0; i < SN_MAX_PASSING && !sn_handle_is_null(controller->passing[i].handle); i++) {
        const sn_neighbour *neighbour = sn_surroundings_find(around, controller->passing[i]);
        if (neighbour)
            sn_surroundings_remove(around, (int)(neighbour - around->neighbours));
    }
}

static bool was_passing(const sn_controller *controller, sn_body_id body)
{
    for (int i = 0; i < SN_MAX_PASSING; i++)
        if (sn_handle_equal(controller->passing[i].handle, body.handle))
            return true;
    return false;
}

// As in a step: once a filter has let the capsule into a body, it passes through until the two have parted.
static void ask_filters(sn_controller *controller, const sn_environment *env, const sn_figure *figure,
                        float travel, sn_surroundings *around)
{
    sn_vec3 center = sn_mover_center(&controller->shape, figure->transform.position);
    float margin = TOUCH_MARGIN * controller->shape.radius;
    sn_body_id passing[SN_MAX_PASSING] = {0};
    int count = 0;
    for (int i = 0; i < around->count; i++) {
        const sn_neighbour *other = &around->neighbours[i];
        sn_surface nearest;
        if (!((other->wants | figure->identity.wants) & SN_WANT_FILTER) ||
            !sn_neighbour_surfaces(other, controller->shape.capsule, center, travel + margin, &nearest, 1))
            continue;
        bool inside = nearest.distance < -margin && was_passing(controller, other->body);
        if (!inside && sn_world_filter_accepts(env->world, controller->body, other->body, nearest.normal))
            continue;
        if (count < SN_MAX_PASSING)
            passing[count++] = other->body;
        sn_surroundings_remove(around, i--);
    }
    for (int i = 0; i < SN_MAX_PASSING; i++)
        controller->passing[i] = passing[i];
}

// The move that the ground is about to make, in world space.
static sn_transform ground_motion(const sn_environment *env, const sn_footing *footing)
{
    sn_body_type type = sn_body_get_type(env->world, footing->body);
    if (!sn_footing_is_ground(footing) || type == SN_BODY_STATIC ||
        !sn_body_is_awake(env->world, footing->body))
        return SN_TRANSFORM_IDENTITY;
    if (type == SN_BODY_KINEMATIC)
        return sn_transform_mul(sn_body_predict(env->world, footing->body, env->dt),
                                sn_transform_inverse(sn_body_transform(env->world, footing->body)));
    sn_vec3 velocity = sn_body_point_velocity(env->world, footing->body, footing->point);
    sn_quat turn = sn_yaw_rotation(sn_body_angular_velocity(env->world, footing->body).y * env->dt);
    sn_vec3 moved = sn_vec3_add_scaled(footing->point, velocity, env->dt);
    return (sn_transform){sn_vec3_sub(moved, sn_quat_rotate(turn, footing->point)), turn};
}

static void ride(sn_controller *controller, sn_figure *figure, sn_transform motion, float dt,
                 sn_surroundings *around)
{
    sn_footing *footing = &controller->footing;
    controller->carried = SN_VEC3_ZERO;
    controller->carried_turn = 0;
    if (!sn_footing_is_ground(footing))
        return;
    sn_vec3 feet = figure->transform.position;
    figure->transform.position = sn_transform_point(motion, feet);
    controller->carried = sn_vec3_sub(figure->transform.position, feet);
    controller->ground_velocity = sn_vec3_scale(controller->carried, 1 / dt);
    footing->point = sn_transform_point(motion, footing->point);
    if (motion.rotation.y != 0) {
        controller->carried_turn = sn_quat_twist_angle(motion.rotation, SN_VEC3_Y);
        sn_turn_figure(figure, controller->carried_turn);
    }

    const sn_neighbour *ground = sn_surroundings_find(around, footing->body);
    if (ground && ground->type == SN_BODY_DYNAMIC) {
        sn_neighbour *moved = &around->neighbours[ground - around->neighbours];
        moved->transform = sn_transform_mul(motion, moved->transform);
        moved->bounds = sn_shape_bounds(moved->shape, moved->transform);
    }
}

// The capsule's speed is set anew each tick, which would push with unlimited force. So into a loose body it
// may go only as fast as it went, plus what its own strength adds; the solver does the rest. It does not push
// another character at all.
static sn_vec3 lean_on_loose_bodies(const sn_controller *controller, const sn_figure *figure,
                                    const sn_mover *mover, sn_vec3 travel, float dt)
{
    float length = sn_vec3_length(travel);
    if (length == 0)
        return travel;
    sn_surface surfaces[MAX_LOOSE_SURFACES];
    int count = sn_surroundings_surfaces(mover->around, SN_NEAR_LOOSE, controller->shape.capsule,
                                         sn_mover_center(&controller->shape, mover->position), length,
                                         surfaces, MAX_LOOSE_SURFACES);
    sn_vec3 momentum = sn_vec3_sub(figure->velocity, controller->ground_velocity);
    sn_half_space limits[MAX_LOOSE_SURFACES];
    int limit_count = 0;
    for (int i = 0; i < count; i++) {
        const sn_surface *surface = &surfaces[i];
        float sideways = sn_vec3_length(sn_flat(surface->normal));
        if (sideways < 0.3f || sn_mover_can_mount(mover, surface))
            continue;
        sn_vec3 normal = sn_vec3_scale(sn_flat(surface->normal), 1 / sideways);
        float allowed = sn_maxf(surface->distance, 0) / sideways;
        if (!sn_owner_is_capsule(surface->on->owner)) {
            float speed = controller->push_force / figure->mass * dt - sn_vec3_dot(momentum, normal);
            allowed = sn_maxf(allowed, speed * dt);
        }
        limits[limit_count++] = (sn_half_space){normal, -allowed - sn_vec3_dot(travel, normal)};
    }
    sn_vec3 change;
    return sn_nearest_in_half_spaces(limits, limit_count, &change) ? sn_vec3_add(travel, change)
                                                                   : SN_VEC3_ZERO;
}

static void leave_ground(sn_controller *controller, float speed)
{
    controller->rise_speed = speed + controller->ground_velocity.y;
    controller->ground_velocity.y = 0;
    controller->footing = (sn_footing){0};
    controller->wedged = false;
}

void sn_controller_knock(sn_controller *controller, sn_vec3 change)
{
    controller->knockback =
        sn_vec3_clamp_length(sn_vec3_add(controller->knockback, sn_flat(change)), SN_MAX_CHARACTER_SPEED);
    if (!sn_footing_is_ground(&controller->footing))
        controller->rise_speed = sn_minf(controller->rise_speed + change.y, SN_MAX_CHARACTER_SPEED);
    else if (change.y > LIFT_OFF_SPEED)
        leave_ground(controller, sn_minf(change.y, SN_MAX_CHARACTER_SPEED));
}

void sn_controller_set_velocity(sn_controller *controller, sn_vec3 velocity)
{
    controller->knockback = SN_VEC3_ZERO;
    controller->rise_speed = 0;
    if (!sn_footing_is_ground(&controller->footing))
        controller->ground_velocity = SN_VEC3_ZERO;
    sn_controller_knock(controller, sn_vec3_sub(velocity, controller->ground_velocity));
}

static void take_off(sn_controller *controller, float speed, sn_mover *mover)
{
    // A jump from a falling lift still clears it, and one from a rising lift goes higher.
    controller->ground_velocity.y = sn_maxf(controller->ground_velocity.y, 0);
    if (sn_footing_is_ground(&controller->footing)) {
        mover->position = sn_vec3_sub(mover->position, sn_flat(controller->carried));
        if (controller->carried.y > 0)
            mover->position.y -= controller->carried.y;
    }
    leave_ground(controller, speed);
    mover->footing = controller->footing;
}

// Returns this tick's move, which is exact for a constant gravity.
static sn_vec3 fly(sn_controller *controller, sn_vec3 travel, float gravity, float dt)
{
    float before = controller->rise_speed;
    controller->rise_speed = sn_maxf(before + gravity * dt, -TERMINAL_SPEED);
    travel = sn_vec3_add_scaled(travel, controller->ground_velocity, dt);
    return sn_raised(travel, 0.5f * (before + controller->rise_speed) * dt);
}

static sn_vec3 without_motion_into(sn_vec3 velocity, sn_vec3 normal)
{
    return sn_vec3_add_scaled(velocity, normal, sn_maxf(-sn_vec3_dot(velocity, normal), 0));
}

static void respond(sn_controller *controller, const sn_environment *env, const sn_mover *mover)
{
    bool was_held = sn_footing_is_ground(&controller->footing) || controller->wedged;
    bool on_ground = sn_footing_is_ground(&mover->footing);
    if (!on_ground && sn_footing_is_ground(&controller->footing))
        leave_ground(controller, 0);
    if (!was_held && (on_ground || mover->wedged)) {
        float ground_speed = sn_body_point_velocity(env->world, mover->footing.body, mover->footing.point).y;
        controller->landing_speed = sn_maxf(ground_speed - controller->rise_speed, 0);
        controller->ground_velocity = SN_VEC3_ZERO;
    }
    controller->footing = mover->footing;
    controller->wedged = mover->wedged && !on_ground;
    controller->knockback = without_motion_into(controller->knockback, mover->wall);
    if (on_ground || mover->wedged) {
        float speed = sn_vec3_length(controller->knockback);
        controller->knockback =
            sn_vec3_clamp_length(controller->knockback, sn_maxf(speed - BRAKING * env->dt, 0));
        controller->rise_speed = 0;
    } else {
        controller->ground_velocity = without_motion_into(controller->ground_velocity, mover->wall);
        if (mover->hit_ceiling)
            controller->rise_speed = sn_minf(controller->rise_speed, 0);
    }
}

// Stairs change the capsule's height in jumps. `step_lag` absorbs each jump and decays, faster at higher
// speeds so that it stays small.
static void glide_over_steps(sn_controller *controller, float stepped, float speed, float dt)
{
    float limit = controller->shape.step_height;
    float seconds = sn_minf(STEP_SMOOTHING, controller->shape.radius / sn_maxf(speed, 1e-3f));
    controller->step_lag = sn_clampf(controller->step_lag - stepped, -limit, limit) * sn_decay(dt, seconds);
    if (fabsf(controller->step_lag) < 1e-6f)
        controller->step_lag = 0;
}

static void list_touches(sn_controller *controller, const sn_figure *figure, const sn_surroundings *around,
                         sn_vec3 velocity)
{
    sn_touches *touches = &controller->touches;
    sn_vec3 center = sn_mover_center(&controller->shape, figure->transform.position);
    float margin = TOUCH_MARGIN * controller->shape.radius;
    touches->count = 0;
    for (int i = 0; i < around->count && touches->count < SN_MAX_TOUCHES; i++) {
        const sn_neighbour *other = &around->neighbours[i];
        sn_surface nearest;
        if (other->type == SN_BODY_DYNAMIC || !((other->wants | figure->identity.wants) & SN_WANT_CONTACT) ||
            !sn_neighbour_surfaces(other, controller->shape.capsule, center, margin, &nearest, 1))
            continue;
        sn_vec3 closing =
            sn_vec3_sub(sn_body_point_velocity(around->world, other->body, nearest.point), velocity);
        touches->items[touches->count++] =
            (sn_touch){other->body, sn_body_tag(around->world, other->body), nearest.point, nearest.normal,
                       sn_maxf(sn_vec3_dot(closing, nearest.normal), 0)};
    }
}

bool sn_controller_move(sn_controller *controller, const sn_environment *env, sn_figure *figure,
                        const sn_move_order *order, sn_surroundings *around)
{
    float dt = env->dt;
    controller->landing_speed = -1;
    sn_vec3 start = figure->transform.position;
    sn_transform motion = ground_motion(env, &controller->footing);
    motion.position = sn_vec3_add_scaled(
        motion.position,
        sn_body_surface_velocity(env->world, controller->footing.body, controller->footing.normal), dt);
    sn_vec3 travel = sn_vec3_add_scaled(sn_flat(order->travel), controller->knockback, dt);
    float speed = fabsf(controller->rise_speed) + fabsf(env->gravity.y) * dt + order->jump_speed +
                  sn_vec3_length(controller->ground_velocity);
    float distance = sn_minf(sn_vec3_length(travel) + speed * dt, sn_mover_reach(&controller->shape)) +
                     sn_vec3_distance(sn_transform_point(motion, start), start);

    sn_surroundings_query query = sn_query_around(
        controller, figure,
        2 * distance +
            sn_maxf(controller->shape.step_height + 0.1f * controller->shape.radius, order->reach));
    query.dt = dt;
    sn_surroundings_gather(around, env->world, &query);
    if ((around->wants | figure->identity.wants) & SN_WANT_FILTER) {
        if (!order->may_filter)
            return false;
        ask_filters(controller, env, figure, distance, around);
    } else {
        controller->passing[0] = (sn_body_id){SN_HANDLE_NULL};
    }

    ride(controller, figure, motion, dt, around);
    sn_mover mover = sn_controller_mover(controller, figure, around);
    if (order->jumps)
        take_off(controller, order->jump_speed, &mover);
    sn_vec3 move = lean_on_loose_bodies(controller, figure, &mover, travel, dt);
    sn_vec3 intended = sn_vec3_add_scaled(controller->ground_velocity, travel, 1 / dt);
    if (!sn_footing_is_ground(&controller->footing)) {
        move = fly(controller, move, env->gravity.y, dt);
        intended.y = controller->rise_speed;
    }
    sn_mover_move(&mover, move);
    respond(controller, env, &mover);

    figure->transform.position = sn_inside_world(mover.position);
    figure->velocity = sn_vec3_scale(sn_vec3_sub(figure->transform.position, start), 1 / dt);
    float lag = controller->previous_step_lag = controller->step_lag;
    glide_over_steps(controller, mover.stepped, sn_vec3_length(travel) / dt, dt);
    if (sn_footing_is_ground(&controller->footing))
        figure->velocity.y =
            controller->landing_speed >= 0 ? 0 : figure->velocity.y + (controller->step_lag - lag) / dt;
    else
        figure->velocity.y = controller->rise_speed;
    list_touches(controller, figure, around, intended);
    return true;
}
