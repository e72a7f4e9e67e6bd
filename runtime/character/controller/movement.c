// One tick of a controller: riding, leaning on loose bodies, walking or falling, and what it touches.
#include "character/common/upright.h"
#include "character/controller/controller.h"
#include "character/controller/half_spaces.h"
#include <sinew/character/cast.h>
#include <sinew/physics/query.h>

static const float BRAKING = 8;          // m/s^2 at which the ground stops a character that was knocked back
static const float TERMINAL_SPEED = 100; // m/s
static const float MIN_LIFT_SPEED = 1e-3f; // m/s
static const float STEP_SMOOTHING = 0.1f;  // seconds
static const float STUCK_DEPTH = 0.6f;     // of the radius: any deeper in the level, it looks for room nearby
static const float PUSH_GAIN =
    4; // how many times its own speed a slanted body may push the capsule along a wall
static const float TOUCH_MARGIN = 0.04f; // of the radius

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
    for (int i = 0; i < SN_MAX_PASSING && !sn_handle_is_null(controller->passing[i].handle); i++)
        sn_surroundings_skip(around, controller->passing[i]);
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

// Moving ground that was made or put under it after it was placed carries it, as if it had been there first.
static void board_late_ground(sn_controller *controller, const sn_environment *env, const sn_figure *figure)
{
    controller->is_newly_placed = false;
    if (sn_footing_is_ground(&controller->footing) || controller->rise_speed != 0)
        return;
    float snap = SN_PLACING_SNAP * controller->shape.radius;
    sn_surroundings around;
    sn_surroundings_query query = sn_query_around(controller, figure, 2 * snap);
    sn_surroundings_gather(&around, env->world, &query);
    sn_mover mover = sn_controller_mover(controller, figure, &around);
    if (!sn_mover_drop(&mover, snap, snap) || !sn_footing_is_ground(&mover.footing))
        return;
    sn_vec3 velocity = sn_velocity_of_ground(env, &mover.footing);
    if (sn_vec3_equal(velocity, SN_VEC3_ZERO))
        return;
    controller->footing = mover.footing;
    if (sn_vec3_equal(controller->written_axes, SN_VEC3_ZERO))
        sn_board(controller, velocity);
}

// Works out how far the ground carries it, and turns it with the ground.
static void ride(sn_controller *controller, sn_figure *figure, sn_transform motion, float dt,
                 sn_surroundings *around)
{
    sn_footing *footing = &controller->footing;
    controller->carried = SN_VEC3_ZERO;
    controller->carried_turn = 0;
    if (!sn_footing_is_ground(footing))
        return;
    sn_vec3 feet = figure->transform.position;
    controller->carried = sn_vec3_sub(sn_transform_point(motion, feet), feet);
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

static void take_off(sn_controller *controller, float speed, sn_mover *mover)
{
    // A jump from a falling lift still clears it, and one from a rising lift goes higher.
    controller->ground_velocity.y = sn_maxf(controller->ground_velocity.y, 0);
    sn_leave_ground(controller, speed);
    mover->footing = controller->footing;
    mover->wedged = false;
}

// Returns this tick's move, which is exact for a constant gravity.
static sn_vec3 fly(sn_controller *controller, sn_vec3 travel, float gravity, float dt)
{
    float before = controller->rise_speed;
    controller->rise_speed = sn_clampf(before + gravity * dt, -TERMINAL_SPEED, SN_MAX_CHARACTER_SPEED);
    travel = sn_vec3_add_scaled(travel, controller->ground_velocity, dt);
    return sn_raised(travel, 0.5f * (before + controller->rise_speed) * dt);
}

static sn_vec3 without_motion_into(sn_vec3 velocity, sn_vec3 normal)
{
    return sn_vec3_add_scaled(velocity, normal, sn_maxf(-sn_vec3_dot(velocity, normal), 0));
}

// It keeps its velocity in the world. Whatever differs from the ground's is a skid, which the ground brakes.
static void land(sn_controller *controller, const sn_environment *env, const sn_footing *footing)
{
    sn_vec3 ground = sn_velocity_of_ground(env, footing);
    controller->landing_speed = sn_maxf(ground.y - controller->rise_speed, 0);
    sn_vec3 skid = sn_flat(sn_vec3_sub(controller->ground_velocity, ground));
    controller->knockback =
        sn_vec3_clamp_length(sn_vec3_add(controller->knockback, skid), SN_MAX_CHARACTER_SPEED);
    controller->ground_velocity = sn_flat(ground);
}

static void respond(sn_controller *controller, const sn_environment *env, const sn_mover *mover)
{
    bool was_held = sn_footing_is_ground(&controller->footing) || controller->stuck;
    bool on_ground = sn_footing_is_ground(&mover->footing);
    if (!on_ground && sn_footing_is_ground(&controller->footing))
        sn_leave_ground(controller, 0);
    controller->stuck = !on_ground && mover->blocked && controller->rise_speed <= 0;
    if (!was_held && (on_ground || controller->stuck))
        land(controller, env, &mover->footing);
    controller->footing = mover->footing;
    controller->wedged = mover->wedged;
    controller->knockback = without_motion_into(controller->knockback, mover->wall);
    if (on_ground || controller->stuck) {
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
    for (int i = 0; i < controller->squeeze.count; i++) { // they are not in `around`
        const sn_crusher *crusher = &controller->squeeze.crushers[i];
        touches->items[touches->count++] = (sn_touch){
            crusher->body, sn_body_tag(around->world, crusher->body), crusher->point, crusher->normal};
    }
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

void sn_note_obstacle(sn_controller *controller, const sn_mover *mover)
{
    sn_surface deepest;
    if (sn_surroundings_surfaces(mover->around, SN_NEAR_LEVEL, mover->shape->capsule,
                                 sn_mover_center(mover->shape, mover->position), 0, &deepest, 1) &&
        deepest.distance < -sn_mover_tolerance(mover))
        controller->obstacle = (sn_crusher){deepest.on->body, deepest.point, deepest.normal};
}

// For when a body has been created or teleported deep into the capsule.
static void break_free(sn_controller *controller, const sn_environment *env, const sn_figure *figure,
                       sn_mover *mover, sn_surroundings *around)
{
    if (sn_mover_depth(mover) > STUCK_DEPTH * mover->shape->radius) {
        float reach = controller->standing_height;
        sn_gather_around(controller, env, figure,
                         reach + sn_vec3_distance(mover->position, figure->transform.position), around);
        if (sn_mover_escape(mover, reach))
            return;
    }
    sn_note_obstacle(controller, mover);
}

// Its own move, once the level has made its. Returns the velocity that it would have had with nothing in the
// way.
static sn_vec3 advance(sn_controller *controller, const sn_environment *env, const sn_figure *figure,
                       const sn_move_order *order, sn_mover *mover)
{
    float dt = env->dt, gravity = order->lifts ? 0 : env->gravity.y * controller->gravity_scale;
    sn_vec3 travel = sn_vec3_add_scaled(sn_flat(order->travel), controller->knockback, dt);
    bool is_crushed = controller->squeeze.count > 0;
    bool floats_off = controller->gravity_scale < 0 && sn_footing_is_ground(&controller->footing);
    sn_vec3 carried = controller->carried;
    bool is_raised =
        order->lifts && order->travel.y > MIN_LIFT_SPEED * dt && sn_footing_is_ground(&controller->footing);
    if ((order->jumps || floats_off || is_raised) && !is_crushed) {
        take_off(controller, order->jump_speed, mover);
        carried.y = sn_maxf(carried.y, 0);
    }
    sn_vec3 move = lean_on_loose_bodies(controller, figure, mover, travel, dt);
    sn_vec3 intended = sn_vec3_add_scaled(controller->ground_velocity, travel, 1 / dt);
    if (!sn_footing_is_ground(&controller->footing)) {
        if (order->lifts)
            controller->rise_speed = order->travel.y / dt;
        if (is_crushed)
            controller->rise_speed = sn_minf(controller->rise_speed, 0);
        // On the tick of a jump, the ground has carried it already.
        move = sn_vec3_sub(fly(controller, move, gravity, dt), carried);
        intended.y = controller->rise_speed;
    }
    move = sn_raised(sn_squeezed_move(&controller->squeeze, sn_flat(move)), move.y);

    sn_vec3 start = mover->position;
    if (controller->squeeze.is_held)
        mover->blocked = true;
    else
        sn_mover_move(mover, move);

    sn_vec3 drift = controller->knockback;
    if (!sn_footing_is_ground(&controller->footing))
        drift = sn_vec3_add_scaled(sn_vec3_add(drift, controller->ground_velocity), carried, -1 / dt);
    controller->walked =
        sn_flat(sn_vec3_sub(sn_vec3_scale(sn_vec3_sub(mover->position, start), 1 / dt), drift));
    return intended;
}

bool sn_controller_move(sn_controller *controller, const sn_environment *env, sn_figure *figure,
                        const sn_move_order *order, sn_surroundings *around)
{
    float dt = env->dt;
    controller->landing_speed = -1;
    if (controller->is_newly_placed)
        board_late_ground(controller, env, figure);
    sn_vec3 start = figure->transform.position;
    sn_transform motion = ground_motion(env, &controller->footing);
    motion.position = sn_vec3_add_scaled(
        motion.position,
        sn_body_surface_velocity(env->world, controller->footing.body, controller->footing.normal), dt);
    sn_discount_walking(controller, sn_vec3_scale(order->travel, 1 / dt));
    sn_vec3 travel = sn_vec3_add_scaled(sn_flat(order->travel), controller->knockback, dt);
    float speed = fabsf(controller->rise_speed) + fabsf(env->gravity.y * controller->gravity_scale) * dt +
                  order->jump_speed + sn_vec3_length(controller->ground_velocity);
    speed += order->lifts ? fabsf(order->travel.y) / dt : 0;
    float distance = sn_minf(sn_vec3_length(travel) + speed * dt, sn_mover_reach(&controller->shape)) +
                     sn_vec3_distance(sn_transform_point(motion, start), start);

    sn_surroundings_query query = sn_query_around(
        controller, figure,
        sn_maxf(2, controller->shape.max_gradient) * distance +
            sn_maxf(controller->shape.step_height + 0.1f * controller->shape.radius, order->reach));
    query.dt = dt;
    query.bounds.max.y += controller->squeeze.is_held ? controller->shape.height : 0; // it may climb out
    sn_surroundings_gather(around, env->world, &query);
    sn_mover mover = sn_controller_mover(controller, figure, around);
    float level_motion = sn_level_motion(&mover);
    if (level_motion > 0) {
        query.bounds =
            sn_aabb_grow(query.bounds, PUSH_GAIN * sn_minf(level_motion, sn_mover_reach(mover.shape)));
        sn_surroundings_gather(around, env->world, &query);
    }
    if ((around->wants | figure->identity.wants) & SN_WANT_FILTER) {
        if (!order->may_filter)
            return false;
        ask_filters(controller, env, figure, distance, around);
    } else {
        controller->passing[0] = (sn_body_id){SN_HANDLE_NULL};
    }

    sn_vec3 ground_velocity = controller->ground_velocity;
    ride(controller, figure, motion, dt, around);
    sn_keep_written_velocity(controller, ground_velocity);
    mover.footing = controller->footing;
    sn_yield_to_level(&controller->squeeze, &mover, around, controller->carried);
    if (controller->squeeze.is_held)
        controller->carried = controller->ground_velocity = SN_VEC3_ZERO;
    sn_vec3 intended = advance(controller, env, figure, order, &mover);
    if (controller->squeeze.count > 0)
        controller->obstacle = controller->squeeze.crushers[0];
    else if (mover.blocked)
        break_free(controller, env, figure, &mover, around);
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
