// The capsule's size. It shrinks at once, and grows only when there is room, so growing never takes it
// through the level.
#include "character/common/upright.h"
#include "character/controller/controller.h"
#include "core/assert.h"

static const float SLACK = 0.05f;     // of the radius: how far it is moved to make room for its height
static const float WIDENING_RATE = 1; // full radii a second

enum { MAX_OVERHEAD = 16 };

static sn_mover_shape with_size(sn_heap *heap, sn_mover_shape shape, float radius, float height)
{
    shape.radius = radius;
    shape.height = height;
    sn_heap_open_reserve(heap);
    SN_MUST(shape.capsule = sn_shape_create_capsule(heap, radius, height, sn_unexpected));
    SN_MUST(shape.sole = sn_shape_create_sphere(heap, radius, sn_unexpected));
    sn_heap_close_reserve(heap);
    return shape;
}

void sn_release_mover_shape(sn_heap *heap, sn_mover_shape *shape)
{
    sn_shape_release(heap, shape->capsule);
    sn_shape_release(heap, shape->sole);
    *shape = (sn_mover_shape){0};
}

// All of it but the size.
static sn_mover_shape gait_of(const sn_controller_def *def, float mass)
{
    // The margin makes a slope of exactly max_slope walkable. The lower bound keeps vertical walls from
    // counting as floors.
    float min_ground_y = sn_maxf(sn_cosf(def->max_slope) - 1e-4f, 0.08f);
    return (sn_mover_shape){
        .step_height = def->step_height,
        .min_ground_y = min_ground_y,
        .max_gradient = sqrtf(1 - min_ground_y * min_ground_y) / min_ground_y,
        .min_step_mass = 0.5f * mass,
    };
}

sn_mover_shape sn_choose_shape(sn_controller *controller, sn_heap *heap, const sn_character_def *def,
                               bool must_fit)
{
    sn_mover_shape old = controller->shape, gait = gait_of(&def->controller, def->mass);
    float radius = def->controller.radius, standing = def->controller.height;
    float height = def->crouch > 0 ? sn_clampf(def->crouch, 2 * radius, standing) : standing;
    sn_release_mover_shape(heap, &controller->grown);
    if (must_fit && (radius > old.radius || height > old.height)) {
        controller->grown = with_size(heap, gait, radius, height);
        controller->is_outgrowing |= radius > old.radius || standing > controller->standing_height;
        radius = sn_minf(radius, old.radius);
        height = sn_minf(height, old.height);
    } else {
        controller->is_outgrowing = controller->has_waited = false;
    }
    controller->standing_height = standing;
    controller->shape = with_size(heap, gait, radius, height);
    if (radius == old.radius && height == old.height) {
        // Keeping the body's shape keeps its contacts.
        sn_shape *spare = controller->shape.capsule;
        controller->shape.capsule = old.capsule;
        old.capsule = spare;
    }
    return old;
}

// A loose body that is too heavy to shoulder aside is a ceiling too.
static bool is_under_load(const sn_controller *controller, const sn_mover *mover)
{
    sn_surface surfaces[MAX_OVERHEAD];
    int count =
        sn_surroundings_surfaces(mover->around, SN_NEAR_LOOSE, mover->shape->capsule,
                                 sn_mover_center(mover->shape, mover->position), 0, surfaces, MAX_OVERHEAD);
    float shoulders = mover->position.y + controller->shape.height - controller->shape.radius;
    for (const sn_surface *surface = surfaces; surface < surfaces + count; surface++)
        if (surface->distance < -SLACK * mover->shape->radius && surface->point.y > shoulders &&
            !surface->on->owner &&
            sn_body_mass(mover->around->world, surface->on->body) >= mover->shape->min_step_mass)
            return true;
    return false;
}

// A mesh that the grown capsule's centre is behind does not count as an overlap, so a ray looks for it first.
static void note_what_hems_in(sn_controller *controller, const sn_mover *grown)
{
    float middle = 0.5f * controller->shape.height;
    sn_ray up = {sn_raised(grown->position, middle), SN_VEC3_Y, grown->shape->height - middle};
    sn_surface ceiling;
    if (sn_surroundings_raycast(grown->around, SN_NEAR_LEVEL, up, &ceiling))
        controller->obstacle = (sn_crusher){ceiling.on->body, ceiling.point, ceiling.normal};
    else
        sn_note_obstacle(controller, grown);
}

// A wider capsule backs out of a corner, or rises on a slope, by more than it has widened.
static float leeway_for(const sn_controller *controller, const sn_mover_shape *wider)
{
    return 2 * (wider->radius - controller->shape.radius) + SLACK * wider->radius;
}

// The controller takes over the mover's shape.
static void take_shape(sn_controller *controller, const sn_environment *env, sn_figure *figure,
                       const sn_mover *mover)
{
    figure->transform.position = mover->position;
    sn_mover_shape old = controller->shape;
    controller->shape = *mover->shape;
    sn_body_def body = sn_body_describe(env->world, controller->body);
    body.shape = controller->shape.capsule;
    body.position = sn_mover_center(&controller->shape, mover->position);
    sn_body_update(env->world, controller->body, &body, NULL);
    sn_release_mover_shape(env->heap, &old);
}

// One tick's worth, which eases it off the walls beside it.
static void widen(sn_controller *controller, const sn_environment *env, sn_figure *figure,
                  const sn_surroundings *around)
{
    const sn_mover_shape *shape = &controller->shape;
    float full = controller->grown.radius;
    float radius = sn_approach(shape->radius, full, WIDENING_RATE * full * env->dt);
    sn_mover_shape wider = with_size(env->heap, *shape, radius, sn_maxf(shape->height, 2 * radius));
    sn_mover mover = sn_controller_mover(controller, figure, around);
    mover.shape = &wider;
    if (sn_mover_make_room(&mover, shape, leeway_for(controller, &wider)))
        take_shape(controller, env, figure, &mover);
    else
        sn_release_mover_shape(env->heap, &wider);
}

void sn_controller_grow(sn_controller *controller, const sn_environment *env, sn_figure *figure)
{
    const sn_mover_shape *grown = &controller->grown;
    SN_ASSERT(grown->capsule);
    float leeway = leeway_for(controller, grown);
    sn_surroundings around;
    sn_gather_around(controller, env, figure, grown->height - controller->shape.height + 2 * leeway, &around);
    sn_mover mover = sn_controller_mover(controller, figure, &around);
    mover.shape = grown;
    sn_mover tight = mover;
    bool has_room =
        sn_mover_make_room(&mover, &controller->shape, leeway) && !is_under_load(controller, &mover);
    bool would_jump =
        controller->has_waited && sn_vec3_distance(mover.position, tight.position) > SLACK * grown->radius;
    if (has_room && !would_jump) {
        take_shape(controller, env, figure, &mover);
        controller->grown = (sn_mover_shape){0};
        controller->is_outgrowing = controller->has_waited = false;
        return;
    }
    controller->has_waited = true;
    if (controller->is_outgrowing)
        note_what_hems_in(controller, &tight);
    if (has_room && env->stepping && controller->shape.radius < grown->radius)
        widen(controller, env, figure, &around);
}
