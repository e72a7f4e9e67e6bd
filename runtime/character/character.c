// Creating, changing and destroying characters.
#include "character/attachments.h"
#include "character/balance/options.h"
#include "character/balancing.h"
#include "character/common/poses.h"
#include "character/events.h"
#include "character/goals.h"
#include "character/grips.h"
#include "character/handoff.h"
#include "character/morphs.h"
#include "character/pose/foot_planting.h"
#include "character/ragdoll/ragdoll.h"
#include "character/rig/overrides.h"
#include "character/rig/proportions.h"
#include "character/springs.h"
#include "core/assert.h"
#include "core/prefetch.h"
#include <sinew/physics/world.h>
#include <string.h>

static const float MIN_SCALE = 1e-3f, MAX_SCALE = 1e3f;
static const float MIN_MASS = 1e-2f, MAX_MASS = 1e6f;
static const float MAX_GRAVITY_SCALE = 1e3f;
static const float ROUNDING = 0.01f; // of a size that was taken from a model
static const float MIN_HEIGHT = 1e-2f, MAX_HEIGHT = 1e3f;

sn_character_def sn_default_character_def(void)
{
    return (sn_character_def){
        .rotation = SN_QUAT_IDENTITY,
        .scale = 1,
        .mass = 70,
        .controller = {.enabled = true, .step_height = -1, .max_slope = 50 * SN_PI / 180, .push_force = -1},
        .feet = {.lock = true, .match_speed = true},
        .category = 1,
        .gravity_scale = 1,
        .springs = true,
        .balance = {.brace = true, .assist = 0.2f},
    };
}

static bool check_def(const sn_character_def *def, sn_error *error)
{
    if (!def->model)
        return sn_fail(error, "a character needs a model");
    if (def->model->joint_count == 0)
        return sn_fail(error, "a character needs a model with joints, and %s has none", def->model->name);
    if (!sn_check_place(def->position, def->rotation, error))
        return false;
    if (!(def->scale >= MIN_SCALE && def->scale <= MAX_SCALE))
        return sn_fail(error, "scale must be from %g to %g, not %g", MIN_SCALE, MAX_SCALE, def->scale);
    float height = sn_model_height(def->model) * def->scale;
    if (!(height >= MIN_HEIGHT && height <= MAX_HEIGHT))
        return sn_fail(error, "a character must be from %g to %g m tall, not %g: change its scale",
                       MIN_HEIGHT, MAX_HEIGHT, height);
    if (!(def->mass >= MIN_MASS && def->mass <= MAX_MASS))
        return sn_fail(error, "mass must be from %g to %g kg, not %g", MIN_MASS, MAX_MASS, def->mass);
    if (!(fabsf(def->gravity_scale) <= MAX_GRAVITY_SCALE))
        return sn_fail(error, "gravity_scale must be from %g to %g, not %g", -MAX_GRAVITY_SCALE,
                       MAX_GRAVITY_SCALE, def->gravity_scale);
    sn_character_def resolved = *def;
    return sn_controller_resolve(&resolved, error) && sn_check_legs(def, error) &&
           sn_check_limb_overrides(def, error) && sn_check_balance(def, error);
}

// Only a new crouch is checked. One that a later change of size leaves out of range is clamped.
static bool check_crouch(sn_character_def def, sn_error *error)
{
    if (def.crouch == 0)
        return true;
    if (!def.controller.enabled)
        return sn_fail(error, "a character with no controller has no capsule to crouch");
    SN_MUST(sn_controller_resolve(&def, sn_unexpected));
    return (def.crouch >= 2 * def.controller.radius * (1 - ROUNDING) &&
            def.crouch <= def.controller.height * (1 + ROUNDING)) ||
           sn_fail(error, "crouch must be from twice the controller's radius (%g) to its height (%g), not %g",
                   2 * def.controller.radius, def.controller.height, def.crouch);
}

static sn_animator_def animator_def_of(const sn_character_def *def)
{
    return (sn_animator_def){def->model->clip_set, def->clip_events, def->machine, def->root_motion,
                             def->root_parts};
}

static void keep_def(sn_cast *cast, sn_character *character, const sn_character_def *def)
{
    sn_limb_override *overrides = NULL;
    if (def->limb_override_count > 0) {
        overrides = SN_HEAP_NEW(cast->env.heap, sn_limb_override, def->limb_override_count);
        memcpy(overrides, def->limb_overrides, (size_t)def->limb_override_count * sizeof *overrides);
    }
    sn_heap_free(cast->env.heap, (void *)character->def.limb_overrides);
    character->def = *def;
    character->def.limb_overrides = overrides;

    sn_figure *figure = &character->figure;
    figure->identity =
        (sn_identity){character->id, def->tag, def->category, def->ignores, def->group, def->wants};
    figure->model = def->model;
    figure->scale = def->scale;
    figure->mass = def->mass;
    figure->height = sn_model_height(def->model) * def->scale;
}

static void destroy_controller(sn_cast *cast, sn_character *character)
{
    if (!character->controller)
        return;
    sn_end_touches(cast, character);
    sn_controller_destroy(character->controller, &cast->env);
    character->controller = NULL;
}

// Creates, resizes or destroys the controller, to match the definition.
static void configure_controller(sn_cast *cast, sn_character *character)
{
    sn_character_def def = character->def;
    if (!def.controller.enabled) {
        destroy_controller(cast, character);
        return;
    }
    SN_MUST(sn_controller_resolve(&def, sn_unexpected));
    bool is_new = !character->controller;
    if (is_new)
        character->controller = SN_HEAP_NEW(cast->env.heap, sn_controller, 1);
    sn_controller_configure(character->controller, &cast->env, &character->figure, &def,
                            !sn_ragdoll_is_whole(character->ragdoll));
    if (is_new)
        sn_ignore_attachments(cast, character, character->controller->body);
}

static void configure_feet(sn_cast *cast, sn_character *character)
{
    const sn_character_def *def = &character->def;
    sn_heap_free(cast->env.heap, character->feet);
    character->feet = def->feet.enabled ? sn_feet_create(cast->env.heap, def->model, def->feet) : NULL;
    sn_animator_set_stride_rate(character->animator, 1);
}

static void create_poses(sn_cast *cast, sn_character *character)
{
    const sn_skeleton *skeleton = character->def.model->skeleton;
    size_t first_size = sn_pose_size(skeleton, false);
    char *memory = character->pose_memory =
        sn_heap_alloc(cast->env.heap, first_size + sn_pose_size(skeleton, true) + SN_CACHE_LINE);
    memory += -(uintptr_t)memory % SN_CACHE_LINE;
    character->figure.previous_pose = sn_pose_init(skeleton, cast->env.context->simd, memory, false);
    character->figure.pose = sn_pose_init(skeleton, cast->env.context->simd, memory + first_size, true);
    sn_animator_evaluate(character->animator, &character->figure.pose);
    sn_pose_update(&character->figure.pose);
    sn_pose_copy(&character->figure.previous_pose, &character->figure.pose);
}

sn_character_id sn_character_create(sn_cast *cast, const sn_character_def *def, sn_error *error)
{
    if (cast->env.stepping || sn_world_is_stepping(cast->env.world)) {
        sn_fail(error, "a character cannot be created in the middle of a step");
        return (sn_character_id){0};
    }
    if (cast->characters.pool.free_slots.count == 0 && cast->characters.slots.count == SN_MAX_CHARACTERS) {
        sn_fail(error, "there can be at most %d characters", SN_MAX_CHARACTERS);
        return (sn_character_id){0};
    }
    const size_t parts = (size_t)64 << 10; // its capsule, limbs and animator
    if (!check_def(def, error) || !check_crouch(*def, error) ||
        !sn_heap_admit(
            cast->env.heap,
            parts + 4 * sn_pose_size(def->model->skeleton, true) + sn_model_springs_size(def->model), error))
        return (sn_character_id){0};
    sn_animator_def animation = animator_def_of(def);
    sn_animator *animator = sn_animator_create(cast->env.heap, &animation, error);
    if (!animator)
        return (sn_character_id){0};

    sn_character *character = SN_HEAP_NEW(cast->env.heap, sn_character, 1);
    character->id.handle = sn_roster_add(cast->env.heap, &cast->characters, character);
    character->animator = animator;
    character->figure.transform = (sn_transform){def->position, sn_quat_normalize(def->rotation)};
    keep_def(cast, character, def);
    create_poses(cast, character);
    sn_bind_morphs(cast, character, NULL);
    configure_controller(cast, character);
    if (character->controller)
        sn_controller_place(character->controller, &cast->env, &character->figure);
    character->figure.previous = character->figure.transform;
    character->last_rotation = character->figure.transform.rotation;
    configure_feet(cast, character);
    sn_configure_limbs(cast, character);
    sn_configure_model_springs(cast, character);
    sn_configure_balance(cast, character);
    return character->id;
}

void sn_character_destroy(sn_cast *cast, sn_character_id id)
{
    sn_character *character = sn_character_to_change(cast, id, NULL);
    if (!character)
        return;
    sn_destroy_grips(cast, character);
    sn_destroy_attachments(cast, character);
    sn_destroy_springs(cast, character);
    sn_destroy_goals(cast, character);
    sn_destroy_balance(cast, character);
    sn_drop_rig(cast, character);
    destroy_controller(cast, character);
    sn_animator_destroy(character->animator);
    sn_heap_free(cast->env.heap, character->feet);
    sn_heap_free(cast->env.heap, character->tethering);
    sn_heap_free(cast->env.heap, character->warp);
    sn_heap_free(cast->env.heap, character->morphs);
    sn_heap_free(cast->env.heap, character->hidden_nodes);
    sn_heap_free(cast->env.heap, character->pose_memory);
    sn_heap_free(cast->env.heap, (void *)character->def.limb_overrides);
    sn_roster_remove(cast->env.heap, &cast->characters, id.handle);
}

bool sn_character_is_alive(const sn_cast *cast, sn_character_id id)
{
    return sn_find_character(cast, id) != NULL;
}

sn_character_def sn_character_describe(const sn_cast *cast, sn_character_id id)
{
    const sn_character *character = sn_find_character(cast, id);
    if (!character)
        return (sn_character_def){0};
    sn_character_def def = character->def;
    def.position = character->figure.transform.position;
    def.rotation = character->figure.transform.rotation;
    SN_MUST(sn_controller_resolve(&def, sn_unexpected));
    return def;
}

// A size that is automatic stays so, unless the caller has changed it from the value that describe gave.
static void keep_automatic_sizes(sn_controller_def *def, const sn_controller_def *described,
                                 const sn_controller_def *given)
{
    if (def->radius == described->radius)
        def->radius = given->radius;
    if (def->height == described->height)
        def->height = given->height;
    if (def->step_height == described->step_height)
        def->step_height = given->step_height;
    if (def->push_force == described->push_force)
        def->push_force = given->push_force;
}

static bool same_feet(const sn_feet_def *a, const sn_feet_def *b)
{
    return a->enabled == b->enabled && a->match_speed == b->match_speed && a->leg_count == b->leg_count &&
           memcmp(a->legs, b->legs, (size_t)a->leg_count * sizeof(sn_leg_def)) == 0;
}

// The pose is kept by joint name, so that a ragdoll stays where it lies.
static void change_model(sn_cast *cast, sn_character *character, const sn_model *old)
{
    const sn_model *model = character->def.model;
    sn_pose old_pose = character->figure.pose;
    void *old_memory = character->pose_memory;
    create_poses(cast, character);
    for (int joint = 0; joint < model->joint_count; joint++) {
        int was = sn_same_joint(model, joint, old);
        if (was >= 0)
            sn_pose_set_local(&character->figure.pose, joint, sn_pose_local(&old_pose, was));
    }
    sn_pose_update(&character->figure.pose);
    sn_pose_copy(&character->figure.previous_pose, &character->figure.pose);
    sn_heap_free(cast->env.heap, old_memory);

    bool *hidden = character->hidden_nodes;
    character->hidden_nodes = hidden ? SN_HEAP_NEW(cast->env.heap, bool, model->node_count) : NULL;
    for (int node = 0; hidden && node < model->node_count; node++) {
        int was = sn_model_find_mesh_node(old, model->nodes[node].name);
        character->hidden_nodes[node] = was >= 0 && hidden[was];
    }
    sn_heap_free(cast->env.heap, hidden);
    sn_rebind_attachments(cast, character, old);
    sn_bind_morphs(cast, character, old);
    sn_rebind_goals(cast, character, old);
    sn_rebind_springs(cast, character, old);
    sn_rebind_grips(cast, character, old);
}

// For a change of model, size or mass: a ragdoll gets new limbs, and goes on.
static void rebuild(sn_cast *cast, sn_character *character, const sn_model *old)
{
    bool was_ragdoll = sn_ragdoll_is_asked_for(character->ragdoll),
         by_machine = character->is_machine_ragdoll;
    sn_ragdoll_def ragdoll = was_ragdoll ? sn_ragdoll_options_for(character->ragdoll, character->def.model)
                                         : sn_default_ragdoll_def();
    bool was_balancing = sn_is_balancing(character), was_up = sn_is_staggering(character);
    sn_forget_stagger(cast, character);
    sn_drop_rig(cast, character);
    sn_heap_free(cast->env.heap, character->tethering);
    character->tethering = NULL;
    if (character->def.model != old)
        change_model(cast, character, old);
    if (character->springs.count > 0)
        sn_need_rig(cast, character);
    if (was_ragdoll) {
        sn_start_ragdoll(cast, character, &ragdoll);
        character->is_machine_ragdoll = by_machine && !was_balancing;
    }
    if (was_balancing)
        sn_resume_balance(cast, character, !was_up);
}

bool sn_character_update(sn_cast *cast, sn_character_id id, const sn_character_def *def, sn_error *error)
{
    sn_character *character = sn_character_to_change(cast, id, error);
    if (!character)
        return false;
    sn_character_def old = character->def, described = sn_character_describe(cast, id), new = *def;
    keep_automatic_sizes(&new.controller, &described.controller, &old.controller);
    if (!check_def(&new, error) || (new.crouch != old.crouch && !check_crouch(new, error)))
        return false;
    sn_animator_def animation = animator_def_of(&new);
    if ((new.model != old.model || new.machine != old.machine || new.clip_events != old.clip_events ||
         new.root_motion != old.root_motion ||
         memcmp(&new.root_parts, &old.root_parts, sizeof new.root_parts) != 0) &&
        !sn_animator_update(character->animator, &animation, error))
        return false;

    bool resized = new.model != old.model || new.scale != old.scale;
    bool same_overrides = new.limb_override_count == old.limb_override_count &&
                          (new.limb_override_count == 0 || new.limb_overrides == old.limb_overrides);
    keep_def(cast, character, &new);
    if (resized || new.mass != old.mass || !same_overrides)
        rebuild(cast, character, old.model);
    if (new.model != old.model || new.springs != old.springs)
        sn_configure_model_springs(cast, character);
    configure_controller(cast, character);
    if (sn_has_capsule(character) && !old.controller.enabled)
        sn_controller_place(character->controller, &cast->env, &character->figure);
    else if (sn_has_capsule(character) && character->controller->grown.capsule)
        sn_controller_grow(character->controller, &cast->env, &character->figure);
    if (resized || !same_feet(&new.feet, &old.feet))
        configure_feet(cast, character);
    sn_configure_balance(cast, character);
    sn_configure_limbs(cast, character);
    sn_refresh_limbs(cast, character);
    sn_transform place = {new.position, new.rotation};
    if (!sn_vec3_equal(new.position, described.position) ||
        !sn_vec3_equal(sn_quat_vector(new.rotation), sn_quat_vector(described.rotation)))
        SN_MUST(sn_character_place(cast, id, place, sn_unexpected));
    return true;
}

bool sn_character_set_visible(sn_cast *cast, sn_character_id id, int node, bool visible, sn_error *error)
{
    sn_character *character = sn_character_to_change(cast, id, error);
    if (!character)
        return false;
    const sn_model *model = character->def.model;
    if (node < 0 || node >= model->node_count)
        return sn_fail(error, "the model has no node %d", node);
    if (!character->hidden_nodes)
        character->hidden_nodes = SN_HEAP_NEW(cast->env.heap, bool, model->node_count);
    for (int below = node; below < model->node_count; below++)
        if (sn_model_node_is_under(model, below, node))
            character->hidden_nodes[below] = !visible;
    return true;
}
