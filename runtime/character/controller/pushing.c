// The capsule in the physics step: what it pushes, and what pushes it.
#include "character/common/upright.h"
#include "character/controller/controller.h"
#include "core/assert.h"
#include <sinew/physics/inspect.h>

static const float BRACE_REACH = 0.2f; // of the radius: how far it moves before it stops bracing

// Applies the character's weight to a dynamic body under it, so that a seesaw tips. The body may sleep while
// the character stands still. The load is capped for a far lighter body, which it would press into the floor.
static void weigh_on_ground(const sn_controller *controller, const sn_environment *env,
                            const sn_figure *figure)
{
    const sn_footing *footing = &controller->footing;
    if (!sn_vec3_equal(figure->wanted_velocity, SN_VEC3_ZERO) ||
        !sn_vec3_equal(controller->knockback, SN_VEC3_ZERO) ||
        !sn_handle_equal(footing->body.handle, controller->loaded.handle))
        SN_MUST(sn_body_set_awake(env->world, footing->body, true, sn_unexpected));
    float mass = sn_minf(figure->mass, 4 * sn_body_mass(env->world, footing->body));
    sn_body_apply_load(env->world, footing->body,
                       sn_v3(0, mass * env->gravity.y * controller->gravity_scale, 0), footing->point, NULL);
}

static void relieve_old_ground(sn_controller *controller, const sn_environment *env)
{
    if (!sn_handle_equal(controller->loaded.handle, controller->footing.body.handle) &&
        sn_body_get_type(env->world, controller->loaded) == SN_BODY_DYNAMIC)
        SN_MUST(sn_body_set_awake(env->world, controller->loaded, true, sn_unexpected));
    controller->loaded = controller->footing.body;
}

static sn_vec3 free_axes(const sn_controller *controller)
{
    float sideways = controller->locked_bracing & SN_LOCK_X ? 0 : 1;
    return sn_v3(sideways, controller->locked_bracing & SN_LOCK_Y ? 0 : 1, sideways);
}

static void update_bracing(sn_controller *controller, const sn_environment *env, const sn_figure *figure)
{
    if (controller->bracing && (!sn_footing_is_ground(&controller->footing) ||
                                sn_vec3_distance(controller->braced_at, figure->transform.position) >
                                    BRACE_REACH * controller->shape.radius))
        controller->bracing = 0;
    if (controller->bracing == controller->locked_bracing)
        return;
    controller->locked_bracing = controller->bracing;
    sn_body_def body = sn_body_describe(env->world, controller->body);
    body.locks = SN_LOCK_ROTATION | controller->bracing;
    sn_body_update(env->world, controller->body, &body, NULL);
}

void sn_controller_drive(sn_controller *controller, const sn_environment *env, const sn_figure *figure)
{
    update_bracing(controller, env, figure);
    sn_vec3 actual = sn_body_transform(env->world, controller->body).position;
    sn_vec3 start = sn_mover_center(&controller->shape, figure->previous.position);
    sn_vec3 end = sn_mover_center(&controller->shape, figure->transform.position);
    if (sn_footing_is_ground(&controller->footing) &&
        sn_body_get_type(env->world, controller->footing.body) == SN_BODY_DYNAMIC &&
        !sn_body_owner(env->world, controller->footing.body)) {
        weigh_on_ground(controller, env, figure);
        // A capsule that climbs a loose body is put in place, since it would shove the body on its way there.
        sn_vec3 arrived = sn_vec3_sub(end, controller->carried);
        if (arrived.y > start.y + 0.01f * controller->shape.radius)
            start = arrived;
    }
    relieve_old_ground(controller, env);
    // Snapping down to lower ground must not become velocity, which would fling whatever the capsule touched.
    if (sn_footing_is_ground(&controller->footing) && controller->landing_speed < 0)
        start.y = sn_minf(start.y,
                          end.y - controller->carried.y + sn_vec3_length(sn_flat(sn_vec3_sub(end, start))));
    if (sn_vec3_distance(actual, start) > 0.01f * controller->shape.radius)
        sn_teleport_capsule(controller, env, start);
    else
        start = actual;

    sn_vec3 travel = sn_vec3_mul(sn_vec3_sub(end, start), free_axes(controller));
    bool is_still = sn_vec3_length(travel) < 1e-4f * controller->shape.radius;
    controller->body_velocity =
        is_still ? SN_VEC3_ZERO
                 : sn_vec3_clamp_length(sn_vec3_scale(travel, 1 / env->dt), SN_MAX_CHARACTER_SPEED);
    if (!sn_vec3_equal(controller->body_velocity, sn_body_velocity(env->world, controller->body)))
        sn_body_set_velocity(env->world, controller->body, controller->body_velocity, NULL);
}

// Only the part of a push that moves the character backwards becomes knockback. The remainder only cancelled
// its own velocity.
static void take_knock(sn_controller *controller, sn_vec3 velocity, sn_vec3 change)
{
    sn_vec3 direction = sn_vec3_normalize(sn_flat(change));
    float size = sn_vec3_length(sn_flat(change));
    float braked = sn_clampf(-sn_vec3_dot(controller->knockback, direction), 0, size);
    float backwards = sn_vec3_dot(sn_vec3_sub(velocity, controller->ground_velocity), direction);
    controller->knockback =
        sn_vec3_add_scaled(controller->knockback, direction, braked + sn_clampf(backwards, 0, size - braked));
    if (!sn_footing_is_ground(&controller->footing))
        controller->rise_speed += change.y;
}

typedef struct pressure {
    sn_body_id ground;
    bool is_pressed; // by anything but its ground, which the mover has dealt with
} pressure;

static void note_pressure(void *user, const sn_contact_info *contact)
{
    pressure *found = user;
    found->is_pressed |= !sn_handle_equal(contact->b.handle, found->ground.handle);
}

bool sn_is_pressed(const sn_controller *controller, const sn_environment *env)
{
    pressure found = {controller->footing.body, false};
    sn_body_visit_contacts(env->world, controller->body, note_pressure, &found);
    return found.is_pressed;
}

static void brace(sn_controller *controller, const sn_figure *figure, uint32_t axes)
{
    controller->bracing |= axes;
    controller->braced_at = figure->transform.position;
}

sn_vec3 sn_controller_shove(sn_controller *controller, const sn_environment *env, sn_figure *figure,
                            sn_vec3 shove)
{
    sn_surroundings around;
    sn_surroundings_query query =
        sn_query_around(controller, figure, sn_vec3_length(shove) + controller->shape.step_height);
    sn_surroundings_gather(&around, env->world, &query);
    sn_skip_passing(controller, &around);
    sn_skip_crushers(&controller->squeeze, &around);
    sn_mover mover = sn_controller_mover(controller, figure, &around);
    if (!controller->squeeze.is_held)
        sn_mover_move(&mover, sn_raised(sn_squeezed_move(&controller->squeeze, sn_flat(shove)), shove.y));
    figure->transform.position = mover.position;
    if (!sn_footing_is_ground(&mover.footing) || sn_footing_is_ground(&controller->footing)) {
        controller->footing = mover.footing; // a landing is left for the next move to find and report
        controller->wedged = mover.wedged;
    }
    return mover.wall;
}

sn_vec3 sn_controller_read(sn_controller *controller, const sn_environment *env, sn_figure *figure)
{
    sn_vec3 velocity = sn_body_velocity(env->world, controller->body);
    sn_vec3 change = sn_vec3_sub(velocity, controller->body_velocity);
    sn_vec3 shove = sn_vec3_sub(sn_body_transform(env->world, controller->body).position,
                                sn_mover_center(&controller->shape, figure->transform.position));
    shove = sn_vec3_mul(shove, free_axes(controller));
    bool is_on_loose_body = sn_body_get_type(env->world, controller->footing.body) == SN_BODY_DYNAMIC;
    if ((controller->bracing || is_on_loose_body) && !sn_is_pressed(controller, env)) {
        controller->bracing = 0;
        return SN_VEC3_ZERO;
    }
    if (sn_footing_is_ground(&controller->footing)) {
        if (change.y < -1e-2f && !is_on_loose_body)
            brace(controller, figure, SN_LOCK_Y);
        shove.y = 0;
        change.y = 0;
    }
    sn_vec3 knock = SN_VEC3_ZERO;
    if (sn_vec3_length(change) > 1e-3f) {
        sn_vec3 knockback = controller->knockback;
        take_knock(controller, velocity, change);
        knock = sn_vec3_sub(controller->knockback, knockback);
        figure->velocity = sn_vec3_add(figure->velocity, change);
    } else if (sn_vec3_length(shove) < 0.002f * controller->shape.radius) {
        return SN_VEC3_ZERO;
    }

    if (sn_vec3_dot(sn_vec3_normalize(change), sn_controller_shove(controller, env, figure, shove)) < -0.9f)
        brace(controller, figure, SN_LOCK_X | SN_LOCK_Z);
    return knock;
}
