// The controller's side in the physics world: its capsule body, from creation to what a step does to it.
#include "character/internal.h"

#include <sinew/physics/inspect.h>

// The proportions of a person 1.8 m tall.
static const float RADIUS_PER_HEIGHT = 0.3f / 1.8f;
static const float STEP_PER_HEIGHT = 0.35f / 1.8f;
static const float PUSH_ACCELERATION = 12; // m/s^2: a person shoves with a little more than their weight
static const float BRACE_REACH = 0.2f;     // of the radius: how far it moves before it stops bracing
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

static sn_mover_shape create_shape(sn_heap *heap, const sn_character_def *def)
{
    const sn_controller_def *controller = &def->controller;
    // The margin lets a slope of exactly the limit be stood on; the cap keeps upright walls from being
    // floors.
    float min_ground_y = sn_maxf(sn_cosf(controller->max_slope) - 1e-4f, 0.08f);
    sn_heap_open_reserve(heap);
    sn_shape *capsule = sn_shape_create_capsule(heap, controller->radius, controller->height, NULL);
    sn_shape *sole = sn_shape_create_sphere(heap, controller->radius, NULL);
    sn_heap_close_reserve(heap);
    return (sn_mover_shape){
        .capsule = capsule,
        .sole = sole,
        .radius = controller->radius,
        .height = controller->height,
        .step_height = controller->step_height,
        .min_ground_y = min_ground_y,
        .max_gradient = sqrtf(1 - min_ground_y * min_ground_y) / min_ground_y,
        .min_step_mass = 0.5f * def->mass,
    };
}

static void release_shape(sn_heap *heap, sn_mover_shape *shape)
{
    sn_shape_release(heap, shape->capsule);
    sn_shape_release(heap, shape->sole);
    *shape = (sn_mover_shape){0};
}

void sn_controller_destroy(sn_cast *cast, sn_character *character)
{
    sn_controller *controller = character->controller;
    if (!controller)
        return;
    sn_end_touches(cast, character);
    sn_body_destroy(cast->world, controller->body);
    release_shape(cast->heap, &controller->shape);
    sn_heap_free(cast->heap, controller);
    character->controller = NULL;
}

void sn_controller_configure(sn_cast *cast, sn_character *character)
{
    sn_character_def def = character->def;
    sn_controller_resolve(&def, NULL);
    if (!def.controller.enabled) {
        sn_controller_destroy(cast, character);
        return;
    }
    bool is_new = !character->controller;
    if (is_new)
        character->controller = SN_HEAP_NEW(cast->heap, sn_controller, 1);
    sn_controller *controller = character->controller;
    sn_mover_shape old_shape = controller->shape;
    controller->shape = create_shape(cast->heap, &def);
    controller->push_force = def.controller.push_force;
    if (!is_new && old_shape.radius == controller->shape.radius &&
        old_shape.height == controller->shape.height) {
        // Keeping the body's shape keeps its contacts.
        sn_shape *spare = controller->shape.capsule;
        controller->shape.capsule = old_shape.capsule;
        old_shape.capsule = spare;
    }

    sn_body_def body = is_new ? sn_default_body_def() : sn_body_describe(cast->world, controller->body);
    sn_apply_collision_options(character, &body);
    body.shape = controller->shape.capsule;
    body.position = sn_mover_center(&controller->shape, character->transform.position);
    body.mass = def.mass;
    body.friction = 0;
    body.gravity_scale = 0;
    body.contacts = SN_CONTACTS_DYNAMIC;
    body.locks = SN_LOCK_ROTATION | controller->locked_bracing;
    body.wants = (def.wants & SN_WANT_FILTER) | SN_WANT_CONTACT;
    body.enabled = !sn_is_whole_ragdoll(character);
    body.tag = def.tag;
    body.owner = sn_capsule_owner(character->id);
    if (is_new) {
        controller->landing_speed = -1;
        sn_heap_open_reserve(cast->heap);
        controller->body = sn_body_create(cast->world, &body, NULL);
        sn_heap_close_reserve(cast->heap);
        sn_ignore_attachments(cast, character, controller->body);
    } else {
        sn_body_update(cast->world, controller->body, &body, NULL);
    }
    release_shape(cast->heap, &old_shape);
}

static void teleport_capsule(sn_cast *cast, const sn_controller *controller, sn_vec3 center)
{
    sn_body_teleport(cast->world, controller->body, (sn_transform){center, SN_QUAT_IDENTITY}, NULL);
}

static sn_mover mover_of(const sn_character *character, const sn_surroundings *around)
{
    const sn_controller *controller = character->controller;
    return (sn_mover){.around = around,
                      .shape = &controller->shape,
                      .position = character->transform.position,
                      .footing = controller->footing};
}

void sn_controller_place(sn_cast *cast, sn_character *character)
{
    sn_controller *controller = character->controller;
    if (!sn_has_capsule(character))
        return;
    float reach = 3 * controller->shape.height, snap = 0.05f * controller->shape.radius;
    sn_surroundings around;
    sn_gather_around(cast, character, reach, &around);
    controller->footing = (sn_footing){0};
    sn_mover mover = mover_of(character, &around);
    sn_mover_escape(&mover, reach);
    if (controller->rise_speed <= 0 && sn_mover_drop(&mover, snap, snap))
        controller->rise_speed = 0;
    character->transform.position = mover.position;
    controller->footing = mover.footing;
    controller->wedged = false;
    controller->step_lag = controller->previous_step_lag = 0;
    sn_controller_nudge(cast, character);
}

void sn_controller_nudge(sn_cast *cast, sn_character *character)
{
    const sn_controller *controller = character->controller;
    if (!sn_has_capsule(character))
        return;
    teleport_capsule(cast, controller, sn_mover_center(&controller->shape, character->transform.position));
    sn_body_def body = sn_body_describe(cast->world, controller->body);
    if (!body.enabled) { // it had fallen out of the world
        body.enabled = true;
        sn_body_update(cast->world, controller->body, &body, NULL);
    }
}

void sn_controller_set_active(sn_cast *cast, sn_character *character, bool active)
{
    sn_controller *controller = character->controller;
    if (!controller)
        return;
    sn_body_def body = sn_body_describe(cast->world, controller->body);
    body.enabled = active;
    body.locks = SN_LOCK_ROTATION;
    body.velocity = SN_VEC3_ZERO;
    body.position = sn_mover_center(&controller->shape, character->transform.position);
    sn_body_update(cast->world, controller->body, &body, NULL);
    *controller = (sn_controller){.shape = controller->shape,
                                  .body = controller->body,
                                  .push_force = controller->push_force,
                                  .landing_speed = -1,
                                  .reported = controller->reported};
    sn_controller_place(cast, character);
}

// A seesaw tips under a character, and sleeps while it stands still. Something far lighter than the character
// is spared most of the weight, which would press it into the floor.
static void weigh_on_ground(sn_cast *cast, const sn_character *character)
{
    const sn_footing *footing = &character->controller->footing;
    if (!sn_vec3_equal(character->wanted_velocity, SN_VEC3_ZERO) ||
        !sn_vec3_equal(character->controller->knockback, SN_VEC3_ZERO) ||
        !sn_handle_equal(footing->body.handle, character->controller->loaded.handle))
        sn_body_set_awake(cast->world, footing->body, true, NULL);
    float mass = sn_minf(character->def.mass, 4 * sn_body_mass(cast->world, footing->body));
    sn_body_apply_load(cast->world, footing->body, sn_v3(0, mass * cast->gravity, 0), footing->point, NULL);
}

static void relieve_old_ground(sn_cast *cast, sn_controller *controller)
{
    if (!sn_handle_equal(controller->loaded.handle, controller->footing.body.handle) &&
        sn_body_get_type(cast->world, controller->loaded) == SN_BODY_DYNAMIC)
        sn_body_set_awake(cast->world, controller->loaded, true, NULL);
    controller->loaded = controller->footing.body;
}

static sn_vec3 free_axes(const sn_controller *controller)
{
    float sideways = controller->locked_bracing & SN_LOCK_X ? 0 : 1;
    return sn_v3(sideways, controller->locked_bracing & SN_LOCK_Y ? 0 : 1, sideways);
}

static void update_bracing(sn_cast *cast, sn_character *character)
{
    sn_controller *controller = character->controller;
    if (controller->bracing && (!sn_footing_is_ground(&controller->footing) ||
                                sn_vec3_distance(controller->braced_at, character->transform.position) >
                                    BRACE_REACH * controller->shape.radius))
        controller->bracing = 0;
    if (controller->bracing == controller->locked_bracing)
        return;
    controller->locked_bracing = controller->bracing;
    sn_body_def body = sn_body_describe(cast->world, controller->body);
    body.locks = SN_LOCK_ROTATION | controller->bracing;
    sn_body_update(cast->world, controller->body, &body, NULL);
}

void sn_controller_drive(sn_cast *cast, sn_character *character)
{
    sn_controller *controller = character->controller;
    update_bracing(cast, character);
    sn_vec3 actual = sn_body_transform(cast->world, controller->body).position;
    sn_vec3 start = sn_mover_center(&controller->shape, character->previous.position);
    sn_vec3 end = sn_mover_center(&controller->shape, character->transform.position);
    if (sn_footing_is_ground(&controller->footing) &&
        sn_body_get_type(cast->world, controller->footing.body) == SN_BODY_DYNAMIC &&
        !sn_body_owner(cast->world, controller->footing.body)) {
        weigh_on_ground(cast, character);
        // A capsule that climbs a loose body is put in place, since it would shove the body on its way there.
        sn_vec3 arrived = sn_vec3_sub(end, controller->carried);
        if (arrived.y > start.y + 0.01f * controller->shape.radius)
            start = arrived;
    }
    relieve_old_ground(cast, controller);
    // A drop onto lower ground is no real speed, and would fling whatever it brushed.
    if (sn_footing_is_ground(&controller->footing) && controller->landing_speed < 0)
        start.y = sn_minf(start.y,
                          end.y - controller->carried.y + sn_vec3_length(sn_flat(sn_vec3_sub(end, start))));
    if (sn_vec3_distance(actual, start) > 0.01f * controller->shape.radius)
        teleport_capsule(cast, controller, start);
    else
        start = actual;

    sn_vec3 travel = sn_vec3_mul(sn_vec3_sub(end, start), free_axes(controller));
    bool at_rest = sn_vec3_length(travel) < 1e-4f * controller->shape.radius;
    controller->body_velocity =
        at_rest ? SN_VEC3_ZERO
                : sn_vec3_clamp_length(sn_vec3_scale(travel, 1 / cast->dt), SN_MAX_CHARACTER_SPEED);
    if (!sn_vec3_equal(controller->body_velocity, sn_body_velocity(cast->world, controller->body)))
        sn_body_set_velocity(cast->world, controller->body, controller->body_velocity, NULL);
}

// Only the part of a push that sends the character backwards is a knock; the rest merely stopped it.
static void take_knock(sn_character *character, sn_vec3 velocity, sn_vec3 change)
{
    sn_controller *controller = character->controller;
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

static bool is_pressed(const sn_cast *cast, const sn_controller *controller)
{
    pressure found = {controller->footing.body, false};
    sn_body_visit_contacts(cast->world, controller->body, note_pressure, &found);
    return found.is_pressed;
}

static void brace(sn_character *character, uint32_t axes)
{
    character->controller->bracing |= axes;
    character->controller->braced_at = character->transform.position;
}

void sn_controller_read(const sn_cast *cast, sn_character *character)
{
    sn_controller *controller = character->controller;
    sn_vec3 velocity = sn_body_velocity(cast->world, controller->body);
    sn_vec3 change = sn_vec3_sub(velocity, controller->body_velocity);
    sn_vec3 shove = sn_vec3_sub(sn_body_transform(cast->world, controller->body).position,
                                sn_mover_center(&controller->shape, character->transform.position));
    shove = sn_vec3_mul(shove, free_axes(controller));
    bool is_on_loose_body = sn_body_get_type(cast->world, controller->footing.body) == SN_BODY_DYNAMIC;
    if ((controller->bracing || is_on_loose_body) && !is_pressed(cast, controller)) {
        controller->bracing = 0;
        return;
    }
    if (sn_footing_is_ground(&controller->footing)) {
        if (change.y < -1e-2f && !is_on_loose_body)
            brace(character, SN_LOCK_Y);
        shove.y = 0;
        change.y = 0;
    }
    if (sn_vec3_length(change) > 1e-3f) {
        sn_vec3 knockback = controller->knockback;
        take_knock(character, velocity, change);
        character->knock.change = sn_vec3_sub(controller->knockback, knockback);
        character->velocity = sn_vec3_add(character->velocity, change);
    } else if (sn_vec3_length(shove) < 0.002f * controller->shape.radius) {
        return;
    }

    sn_surroundings around;
    sn_surroundings_query query =
        sn_query_around(character, sn_vec3_length(shove) + controller->shape.step_height);
    sn_surroundings_gather(&around, cast->world, &query);
    sn_skip_passing(controller, &around);
    sn_mover mover = mover_of(character, &around);
    sn_mover_move(&mover, shove);
    character->transform.position = mover.position;
    if (sn_vec3_dot(sn_vec3_normalize(change), mover.wall) < -0.9f)
        brace(character, SN_LOCK_X | SN_LOCK_Z);
    if (!sn_footing_is_ground(&mover.footing) || sn_footing_is_ground(&controller->footing))
        controller->footing = mover.footing; // a landing is left for the next move to find and report
}
