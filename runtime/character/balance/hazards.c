#include "character/balance/hazards.h"
#include "character/balance/flinch.h"
#include "character/balance/level.h"
#include "character/balance/senses.h"
#include "character/balance/yielding.h"
#include "character/common/upright.h"
#include <sinew/character/cast.h>
#include <sinew/physics/inspect.h>
#include <sinew/physics/query.h>

// Speeds and times are a person's.
static const float LEAST_JOLT = 0.05f, JOLT_MEMORY = 0.4f;
static const float CROWDED_TIME =
    0.04f;                            // seconds, and over one tick: a lift's walls may start before its floor
static const float LEAST_BLOW = 0.1f; // m/s that a body must be able to give it
static const float RUNNING = 2.5f;    // m/s: any slower, it steps over a bar or stops at it
static const float LEAST_SKID = 0.2f; // m/s
static const float HARD_LANDING = 11; // m/s
static const float LANDING_NOTICE = 0.25f;              // seconds
static const float NOTICE = 2.5f;                       // ticks
static const float SHAKING = 0.6f, SHAKEN_TIME = 0.12f; // of gravity, for seconds
// Of the height.
static const float SHIN_BOTTOM = 0.07f, SHIN_TOP = 0.33f, SHIN_RADIUS = 0.06f, BAR_DEPTH = 0.14f;
enum { MOST_JOINTS = 8 };

void sn_clear_lookout(sn_lookout *lookout, sn_heap *heap)
{
    if (lookout->shins)
        sn_shape_release(heap, lookout->shins);
    *lookout = (sn_lookout){0};
}

void sn_fit_lookout(sn_lookout *lookout, sn_heap *heap, const sn_figure *figure)
{
    if (lookout->shins_height == figure->height)
        return;
    sn_clear_lookout(lookout, heap);
    lookout->shins_height = figure->height;
    sn_heap_open_reserve(heap);
    lookout->shins = sn_shape_create_capsule(heap, SHIN_RADIUS * figure->height,
                                             (SHIN_TOP - SHIN_BOTTOM) * figure->height, NULL);
    sn_heap_close_reserve(heap);
}

bool sn_feel_jolt(sn_lookout *lookout, const sn_figure *figure, float speed, float allowance)
{
    lookout->jolt += speed;
    return speed > 0 && lookout->jolt > sn_maxf(LEAST_JOLT * sn_tempo(figure), allowance);
}

static bool is_carried(const sn_environment *env, const sn_figure *figure, sn_body_id body)
{
    sn_joint_id joints[MOST_JOINTS];
    for (int i = sn_mini((int)sn_body_joints(env->world, body, joints, MOST_JOINTS), MOST_JOINTS) - 1; i >= 0;
         i--) {
        sn_joint_def def = sn_joint_describe(env->world, joints[i]);
        sn_body_id other = sn_handle_equal(def.a.handle, body.handle) ? def.b : def.a;
        if (sn_handle_equal(sn_owner_character(sn_body_owner(env->world, other)).handle,
                            figure->identity.character.handle))
            return true;
    }
    return false;
}

// Only the body's own motion counts, so that walking into a crate pushes it as ever.
static bool is_about_to_strike(const sn_controller *controller, const sn_environment *env,
                               const sn_figure *figure, const sn_neighbour *other)
{
    if (other->type == SN_BODY_STATIC || sn_owner_is_capsule(other->owner) ||
        (other->wants & SN_WANT_FILTER) ||
        sn_handle_equal(other->body.handle, controller->footing.body.handle) ||
        !sn_body_is_awake(env->world, other->body))
        return false;
    sn_surface near;
    if (!sn_neighbour_surfaces(other, controller->shape.capsule,
                               sn_mover_center(&controller->shape, figure->transform.position),
                               0.5f * figure->height, &near, 1) ||
        near.point.y < figure->transform.position.y + 0.03f * figure->height)
        return false;
    sn_vec3 velocity = sn_body_point_velocity(env->world, other->body, near.point);
    float own = sn_vec3_dot(sn_vec3_sub(velocity, controller->ground_velocity), near.normal);
    float closing = sn_vec3_dot(sn_vec3_sub(velocity, figure->velocity), near.normal);
    float give = figure->mass * sn_body_inverse_mass_at(env->world, other->body, near.point, near.normal);
    return near.normal.y < 0.7f && sn_minf(own, closing) > SN_CREEP * sn_tempo(figure) &&
           closing / (1 + give) > LEAST_BLOW * sn_tempo(figure) &&
           near.distance < NOTICE * closing * env->dt &&
           closing / (1 + give) > sn_stride_allowance(controller, env, figure) &&
           !is_carried(env, figure, other->body);
}

// A bar is at the height of the shins, with room above it and the same floor behind it. So a stair is none.
static bool is_about_to_trip(const sn_lookout *lookout, const sn_controller *controller,
                             const sn_environment *env, const sn_figure *figure)
{
    float speed = sn_vec3_length(controller->walked), height = figure->height;
    if (speed < RUNNING * sn_tempo(figure) || !lookout->shins)
        return false;
    sn_vec3 way = sn_vec3_scale(controller->walked, 1 / speed), feet = figure->transform.position;
    sn_query_filter filter = sn_level_filter(controller, env);
    sn_transform start = {sn_raised(feet, 0.5f * (SHIN_BOTTOM + SHIN_TOP) * height), SN_QUAT_IDENTITY};
    float reach = controller->shape.radius + NOTICE * speed * env->dt;
    sn_query_hit bar, hit;
    if (!sn_world_shapecast(env->world, lookout->shins, start, way, reach, &filter, &bar) ||
        bar.distance == 0 || sn_vec3_dot(bar.normal, way) > -0.3f)
        return false;
    float behind = sn_vec3_dot(sn_vec3_sub(bar.point, feet), way) + BAR_DEPTH * height;
    sn_vec3 over = sn_raised(sn_vec3_add_scaled(bar.point, way, BAR_DEPTH * height - behind),
                             feet.y - bar.point.y + 0.42f * height);
    if (sn_world_raycast(env->world, over, way, behind, &filter, &hit))
        return false;
    return sn_world_raycast(env->world, sn_vec3_add_scaled(over, way, behind), sn_v3(0, -1, 0), 0.5f * height,
                            &filter, &hit) &&
           hit.point.y < feet.y + 0.5f * SHIN_BOTTOM * height;
}

// A platform that starts or turns round within a tick does not count, since games move them so.
static bool is_shaken(sn_lookout *lookout, const sn_controller *controller, const sn_environment *env,
                      const sn_figure *figure)
{
    float change =
        sn_vec3_length(sn_flat(sn_vec3_sub(controller->ground_velocity, lookout->ground_velocity)));
    bool is_hard = sn_handle_equal(lookout->ground.handle, controller->footing.body.handle) &&
                   change > SHAKING * fabsf(env->gravity.y) * env->dt;
    lookout->shaken_time = is_hard ? lookout->shaken_time + env->dt : 0;
    lookout->ground = controller->footing.body;
    lookout->ground_velocity = controller->ground_velocity;
    return lookout->shaken_time > SHAKEN_TIME * sn_tempo(figure);
}

// A controller starts, stops and turns at once, which feet cannot do on ice.
static bool is_slipping(sn_lookout *lookout, const sn_controller *controller, const sn_environment *env,
                        const sn_figure *figure)
{
    sn_vec3 change = sn_vec3_sub(controller->walked, lookout->walked);
    if (sn_footing_is_ground(&controller->footing) && !sn_vec3_equal(change, SN_VEC3_ZERO)) {
        float friction = sn_body_describe(env->world, controller->footing.body).friction;
        if (friction < SN_ICE)
            change = sn_vec3_clamp_length(change, friction * fabsf(env->gravity.y) * env->dt);
    }
    lookout->walked = sn_vec3_add(lookout->walked, change);
    lookout->skid = sn_vec3_sub(lookout->walked, controller->walked);
    return sn_vec3_length(lookout->skid) > LEAST_SKID * sn_tempo(figure);
}

// Straight legs are struts, which would stop any fall. So physics takes over in time for the knees to bend.
static bool is_about_to_crash(const sn_controller *controller, const sn_environment *env,
                              const sn_figure *figure)
{
    float time = LANDING_NOTICE * sn_tempo(figure), hard = HARD_LANDING * sn_tempo(figure);
    float gravity = -env->gravity.y * controller->gravity_scale;
    if (gravity * time - figure->velocity.y < hard)
        return false;
    sn_query_filter filter = sn_level_filter(controller, env);
    sn_vec3 way = sn_vec3_normalize(figure->velocity);
    sn_query_hit hit;
    if (!sn_world_raycast(env->world, figure->transform.position, way,
                          sn_vec3_length(figure->velocity) * time, &filter, &hit))
        return false;
    float sinking = sn_body_point_velocity(env->world, hit.body, hit.point).y - figure->velocity.y;
    return hit.normal.y > 0.5f && sinking * sinking - 2 * gravity * hit.distance * way.y > hard * hard;
}

static bool is_crowded(sn_lookout *lookout, const sn_controller *controller, const sn_environment *env,
                       const sn_figure *figure, const sn_surroundings *around)
{
    if (!figure->model->humanoid.found) // it could not step
        return false;
    sn_pusher pusher = sn_find_pusher(controller, env, figure, around, controller->ground_velocity);
    lookout->crowded_time = sn_must_make_way(&pusher, figure) ? lookout->crowded_time + env->dt : 0;
    return lookout->crowded_time > sn_maxf(CROWDED_TIME * sn_tempo(figure), env->dt);
}

bool sn_see_hazard(sn_lookout *lookout, const sn_controller *controller, const sn_environment *env,
                   const sn_figure *figure, const sn_surroundings *around)
{
    lookout->jolt *= sn_decay(env->dt, JOLT_MEMORY * sn_tempo(figure));
    bool slips = is_slipping(lookout, controller, env, figure);
    // A capsule stops dead from any speed. The body gets that speed back, for its legs to stop if they can.
    bool lands_hard = controller->landing_speed > HARD_LANDING * sn_tempo(figure);
    lookout->skid.y = lands_hard ? -controller->landing_speed : 0;
    if (slips || lands_hard)
        return true;
    for (int i = 0; i < around->count; i++)
        if (is_about_to_strike(controller, env, figure, &around->neighbours[i]))
            return true;
    if (!sn_footing_is_ground(&controller->footing))
        return is_about_to_crash(controller, env, figure);
    return is_shaken(lookout, controller, env, figure) ||
           is_crowded(lookout, controller, env, figure, around) ||
           is_about_to_trip(lookout, controller, env, figure);
}
