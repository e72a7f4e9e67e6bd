// The controller's capsule body: its options, its creation and teleporting it.
#include "character/controller/controller.h"
#include "character/rig/proportions.h"
#include "core/assert.h"

// The proportions of a person 1.8 m tall.
static const float RADIUS_PER_HEIGHT = 0.3f / 1.8f;
static const float STEP_PER_HEIGHT = 0.35f / 1.8f;
static const float PUSH_ACCELERATION = 12; // m/s^2: a person shoves with a little more than their weight
static const float MIN_SIZE = 1e-3f, MAX_SIZE = 1e3f;

static float default_radius(const sn_character_def *def, float height)
{
    if (def->model->humanoid.found)
        return RADIUS_PER_HEIGHT * height;
    sn_vec3 size = sn_vec3_scale(sn_aabb_size(def->model->bounds), def->scale);
    return sn_clampf(0.2f * (size.x + size.z), RADIUS_PER_HEIGHT * height, 0.5f * height);
}

bool sn_controller_resolve(sn_character_def *def, sn_error *error)
{
    sn_controller_def *controller = &def->controller;
    if (!controller->enabled)
        return true;
    if (controller->height == 0)
        controller->height = sn_maxf(sn_model_height(def->model) * def->scale, 2 * controller->radius);
    if (controller->radius == 0)
        controller->radius = default_radius(def, controller->height);
    if (controller->step_height < 0)
        controller->step_height = STEP_PER_HEIGHT * controller->height;
    if (controller->push_force < 0)
        controller->push_force = PUSH_ACCELERATION * def->mass;

    if (!(controller->radius >= MIN_SIZE && controller->radius <= MAX_SIZE))
        return sn_fail(error, "the controller's radius must be from %g to %g m, not %g", MIN_SIZE, MAX_SIZE,
                       controller->radius);
    if (!(controller->height >= 2 * controller->radius && controller->height <= 2 * MAX_SIZE))
        return sn_fail(error, "the controller's height must be from twice its radius (%g) to %g m, not %g",
                       2 * controller->radius, 2 * MAX_SIZE, controller->height);
    if (!(controller->step_height <= controller->height))
        return sn_fail(error, "the controller's step_height must be from 0 to its height (%g), not %g",
                       controller->height, controller->step_height);
    if (!(controller->max_slope >= 0 && controller->max_slope <= SN_PI / 2))
        return sn_fail(error, "the controller's max_slope must be from 0 to pi / 2 radians, not %g",
                       controller->max_slope);
    if (!isfinite(controller->push_force))
        return sn_fail(error, "the controller's push_force must be finite");
    return true;
}

void sn_controller_destroy(sn_controller *controller, const sn_environment *env)
{
    sn_body_destroy(env->world, controller->body);
    sn_release_mover_shape(env->heap, &controller->shape);
    sn_release_mover_shape(env->heap, &controller->grown);
    sn_heap_free(env->heap, controller);
}

void sn_controller_configure(sn_controller *controller, const sn_environment *env, const sn_figure *figure,
                             const sn_character_def *def, bool active)
{
    SN_ASSERT(def->controller.enabled && def->controller.radius > 0 &&
              def->controller.height >= 2 * def->controller.radius);
    bool is_new = !controller->shape.capsule;
    sn_mover_shape old_shape = sn_choose_shape(controller, env->heap, def, active && !is_new);
    controller->push_force = def->controller.push_force;
    controller->gravity_scale = def->gravity_scale;

    sn_body_def body = is_new ? sn_default_body_def() : sn_body_describe(env->world, controller->body);
    sn_apply_identity(&figure->identity, &body);
    body.shape = controller->shape.capsule;
    body.position = sn_mover_center(&controller->shape, figure->transform.position);
    body.mass = figure->mass;
    body.friction = 0;
    body.gravity_scale = 0;
    body.contacts = SN_CONTACTS_DYNAMIC;
    body.locks = SN_LOCK_ROTATION | controller->locked_bracing;
    body.wants = (figure->identity.wants & SN_WANT_FILTER) | SN_WANT_CONTACT;
    body.enabled = active;

    body.owner = sn_capsule_owner(figure->identity.character);
    if (is_new) {
        controller->landing_speed = -1;
        sn_heap_open_reserve(env->heap);
        body.position = sn_mover_center(&controller->shape, sn_inside_world(figure->transform.position));
        SN_MUST(sn_body_is_alive(env->world,
                                 controller->body = sn_body_create(env->world, &body, sn_unexpected)));
        sn_heap_close_reserve(env->heap);

    } else {
        sn_body_update(env->world, controller->body, &body, NULL);
    }
    sn_release_mover_shape(env->heap, &old_shape);
}

void sn_teleport_capsule(const sn_controller *controller, const sn_environment *env, sn_vec3 center)
{
    sn_body_teleport(env->world, controller->body, (sn_transform){center, SN_QUAT_IDENTITY}, NULL);
}

void sn_controller_place(sn_controller *controller, const sn_environment *env, sn_figure *figure)
{
    float reach = 3 * controller->shape.height, snap = SN_PLACING_SNAP * controller->shape.radius;
    sn_surroundings around;
    sn_gather_around(controller, env, figure, reach, &around);
    controller->footing = (sn_footing){0};
    controller->wedged = controller->stuck = false;
    controller->squeeze = (sn_squeeze){0};
    sn_mover mover = sn_controller_mover(controller, figure, &around);
    mover.may_tunnel = true;
    sn_mover_escape(&mover, reach);
    if (controller->rise_speed <= 0 && sn_mover_drop(&mover, snap, snap))
        controller->rise_speed = 0;
    figure->transform.position = mover.position;
    controller->footing = mover.footing;
    controller->is_newly_placed = true;
    if (sn_footing_is_ground(&mover.footing)) {
        sn_vec3 before = sn_vec3_add(controller->ground_velocity, controller->knockback);
        sn_board(controller, sn_velocity_of_ground(env, &mover.footing));
        sn_vec3 after = sn_vec3_add(controller->ground_velocity, controller->knockback);
        figure->velocity = sn_vec3_add(figure->velocity, sn_vec3_sub(after, before));
        figure->velocity.y = after.y;
    } else {
        controller->ground_velocity.y = 0;
    }
    controller->step_lag = controller->previous_step_lag = 0;
    sn_controller_nudge(controller, env, figure);
}

void sn_controller_nudge(const sn_controller *controller, const sn_environment *env, const sn_figure *figure)
{
    sn_teleport_capsule(controller, env, sn_mover_center(&controller->shape, figure->transform.position));
    sn_body_def body = sn_body_describe(env->world, controller->body);
    if (!body.enabled) { // it had fallen out of the world
        body.enabled = true;
        sn_body_update(env->world, controller->body, &body, NULL);
    }
}

void sn_controller_set_active(sn_controller *controller, const sn_environment *env, sn_figure *figure,
                              bool active)
{
    sn_body_def body = sn_body_describe(env->world, controller->body);
    body.enabled = active;
    body.locks = SN_LOCK_ROTATION;
    body.velocity = SN_VEC3_ZERO;
    body.position = sn_mover_center(&controller->shape, figure->transform.position);
    sn_body_update(env->world, controller->body, &body, NULL);
    *controller = (sn_controller){.shape = controller->shape,
                                  .grown = controller->grown,
                                  .is_outgrowing = controller->is_outgrowing,
                                  .standing_height = controller->standing_height,
                                  .gravity_scale = controller->gravity_scale,
                                  .body = controller->body,
                                  .push_force = controller->push_force,
                                  .landing_speed = -1,
                                  .reported = controller->reported};
    if (!active)
        return;
    sn_vec3 velocity = figure->velocity; // the ragdoll's, which includes its ground's already
    sn_controller_place(controller, env, figure);
    figure->velocity = velocity;
}
