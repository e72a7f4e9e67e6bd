// Creating, changing and destroying characters.
#include "character/feet.h"
#include "character/limbs.h"
#include "character/recovery.h"
#include "core/prefetch.h"

#include <sinew/physics/world.h>

#include <string.h>

static const float MIN_SCALE = 1e-3f, MAX_SCALE = 1e3f;
static const float MIN_MASS = 1e-2f, MAX_MASS = 1e6f;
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
    };
}

sn_character *sn_character_to_change(sn_cast *cast, sn_character_id id, sn_error *error)
{
    sn_character *character = sn_find_character(cast, id);
    if (!character)
        sn_fail(error, "the character has been destroyed");
    else if (cast->stepping || sn_world_is_stepping(cast->world))
        sn_fail(error, "a character cannot be changed in the middle of a step");
    else
        return character;
    return NULL;
}

bool sn_check_joint(const sn_model *model, int joint, const char *what, sn_error *error)
{
    return (joint >= 0 && joint < model->joint_count) ||
           sn_fail(error, "%s is not a joint of the model", what);
}

static bool check_place(sn_vec3 position, sn_quat rotation, sn_error *error)
{
    if (!sn_vec3_is_finite(position) || !sn_vec3_equal(sn_inside_world(position), position))
        return sn_fail(error, "position must be within %g m of the origin",
                       sn_inside_world(sn_vec3_splat(SN_MAX_COORDINATE)).x);
    if (!(fabsf(sn_quat_dot(rotation, rotation) - 1) < 0.01f))
        return sn_fail(error, "rotation must be a unit quaternion");
    return true;
}

static bool check_def(const sn_character_def *def, sn_error *error)
{
    if (!def->model)
        return sn_fail(error, "a character needs a model");
    if (def->model->joint_count == 0)
        return sn_fail(error, "a character needs a model with joints, and %s has none", def->model->name);
    if (!check_place(def->position, def->rotation, error))
        return false;
    if (!(def->scale >= MIN_SCALE && def->scale <= MAX_SCALE))
        return sn_fail(error, "scale must be from %g to %g, not %g", MIN_SCALE, MAX_SCALE, def->scale);
    float height = sn_model_height(def->model) * def->scale;
    if (!(height >= MIN_HEIGHT && height <= MAX_HEIGHT))
        return sn_fail(error, "a character must be from %g to %g m tall, not %g: change its scale",
                       MIN_HEIGHT, MAX_HEIGHT, height);
    if (!(def->mass >= MIN_MASS && def->mass <= MAX_MASS))
        return sn_fail(error, "mass must be from %g to %g kg, not %g", MIN_MASS, MAX_MASS, def->mass);
    sn_character_def resolved = *def;
    return sn_controller_resolve(&resolved, error) && sn_check_feet(def, error) &&
           sn_check_limb_overrides(def, error);
}

static sn_animator_def animator_def_of(const sn_character_def *def)
{
    return (sn_animator_def){def->model->clip_set, def->clip_events, def->machine, def->root_motion};
}

static void keep_def(sn_cast *cast, sn_character *character, const sn_character_def *def)
{
    sn_limb_override *overrides = NULL;
    if (def->limb_override_count > 0) {
        overrides = SN_HEAP_NEW(cast->heap, sn_limb_override, def->limb_override_count);
        memcpy(overrides, def->limb_overrides, (size_t)def->limb_override_count * sizeof *overrides);
    }
    sn_heap_free(cast->heap, (void *)character->def.limb_overrides);
    character->def = *def;
    character->def.limb_overrides = overrides;
    character->height = sn_model_height(def->model) * def->scale;
}

static void create_poses(sn_cast *cast, sn_character *character)
{
    const sn_skeleton *skeleton = character->def.model->skeleton;
    size_t first_size = sn_pose_size(skeleton, false);
    char *memory = character->pose_memory =
        sn_heap_alloc(cast->heap, first_size + sn_pose_size(skeleton, true) + SN_CACHE_LINE);
    memory += -(uintptr_t)memory % SN_CACHE_LINE;
    character->previous_pose = sn_pose_init(skeleton, cast->context->simd, memory, false);
    character->pose = sn_pose_init(skeleton, cast->context->simd, memory + first_size, true);
    sn_animator_evaluate(character->animator, &character->pose);
    sn_pose_update(&character->pose);
    sn_pose_copy(&character->previous_pose, &character->pose);
}

sn_character_id sn_character_create(sn_cast *cast, const sn_character_def *def, sn_error *error)
{
    if (cast->stepping || sn_world_is_stepping(cast->world)) {
        sn_fail(error, "a character cannot be created in the middle of a step");
        return (sn_character_id){0};
    }
    if (cast->characters.pool.free_slots.count == 0 && cast->characters.slots.count == SN_MAX_CHARACTERS) {
        sn_fail(error, "there can be at most %d characters", SN_MAX_CHARACTERS);
        return (sn_character_id){0};
    }
    const size_t parts = (size_t)64 << 10; // its capsule, limbs and animator
    if (!check_def(def, error) ||
        !sn_heap_admit(cast->heap, parts + 4 * sn_pose_size(def->model->skeleton, true), error))
        return (sn_character_id){0};
    sn_animator_def animation = animator_def_of(def);
    sn_animator *animator = sn_animator_create(cast->heap, &animation, error);
    if (!animator)
        return (sn_character_id){0};

    sn_character *character = SN_HEAP_NEW(cast->heap, sn_character, 1);
    character->id.handle = sn_roster_add(cast->heap, &cast->characters, character);
    character->animator = animator;
    character->transform = (sn_transform){def->position, sn_quat_normalize(def->rotation)};
    keep_def(cast, character, def);
    create_poses(cast, character);
    sn_controller_configure(cast, character);
    sn_controller_place(cast, character);
    character->previous = character->transform;
    character->last_rotation = character->transform.rotation;
    sn_configure_feet(cast, character);
    sn_set_free_limbs(cast, character, 0);
    return character->id;
}

void sn_character_destroy(sn_cast *cast, sn_character_id id)
{
    sn_character *character = sn_character_to_change(cast, id, NULL);
    if (!character)
        return;
    sn_destroy_attachments(cast, character);
    sn_destroy_springs(cast, character);
    sn_destroy_goals(cast, character);
    sn_destroy_recovery(cast, character);
    sn_destroy_limbs(cast, character);
    sn_release_rig(cast, character);
    sn_controller_destroy(cast, character);
    sn_animator_destroy(character->animator);
    sn_heap_free(cast->heap, character->feet);
    sn_heap_free(cast->heap, character->hidden_nodes);
    sn_heap_free(cast->heap, character->pose_memory);
    sn_heap_free(cast->heap, (void *)character->def.limb_overrides);
    sn_roster_remove(cast->heap, &cast->characters, id.handle);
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
    def.position = character->transform.position;
    def.rotation = character->transform.rotation;
    sn_controller_resolve(&def, NULL);
    return def;
}

// A size that was left to the model, and that the caller has not touched, stays the model's.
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

static bool same_controller(const sn_controller_def *a, const sn_controller_def *b)
{
    return a->enabled == b->enabled && a->radius == b->radius && a->height == b->height &&
           a->step_height == b->step_height && a->max_slope == b->max_slope;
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
    sn_pose old_pose = character->pose;
    void *old_memory = character->pose_memory;
    create_poses(cast, character);
    for (int joint = 0; joint < model->joint_count; joint++) {
        int was = sn_same_joint(model, joint, old);
        if (was >= 0)
            sn_pose_set_local(&character->pose, joint, sn_pose_local(&old_pose, was));
    }
    sn_pose_update(&character->pose);
    sn_pose_copy(&character->previous_pose, &character->pose);
    sn_heap_free(cast->heap, old_memory);

    bool *hidden = character->hidden_nodes;
    character->hidden_nodes = hidden ? SN_HEAP_NEW(cast->heap, bool, model->node_count) : NULL;
    for (int node = 0; hidden && node < model->node_count; node++) {
        int was = sn_model_find_mesh_node(old, model->nodes[node].name);
        character->hidden_nodes[node] = was >= 0 && hidden[was];
    }
    sn_heap_free(cast->heap, hidden);
    sn_rebind_goals(cast, character, old);
    sn_rebind_springs(cast, character, old);
    sn_rebind_attachments(cast, character, old);
}

// For a change of model, size or mass: a ragdoll gets new limbs, and goes on.
static void rebuild(sn_cast *cast, sn_character *character, const sn_model *old)
{
    bool was_ragdoll = sn_is_ragdoll(character), by_machine = was_ragdoll && character->limbs->by_machine;
    sn_ragdoll_def ragdoll = sn_default_ragdoll_def();
    if (was_ragdoll) {
        ragdoll.strength = character->limbs->wanted_strength;
        ragdoll.root = sn_same_joint(old, character->limbs->root, character->def.model);
    }
    sn_destroy_recovery(cast, character);
    sn_destroy_limbs(cast, character);
    sn_release_rig(cast, character);
    if (character->def.model != old)
        change_model(cast, character, old);
    if (character->springs.count > 0)
        sn_need_rig(cast, character);
    if (was_ragdoll) {
        sn_start_ragdoll(cast, character, &ragdoll);
        character->limbs->by_machine = by_machine;
    }
}

bool sn_character_update(sn_cast *cast, sn_character_id id, const sn_character_def *def, sn_error *error)
{
    sn_character *character = sn_character_to_change(cast, id, error);
    if (!character)
        return false;
    sn_character_def old = character->def, described = sn_character_describe(cast, id), new = *def;
    keep_automatic_sizes(&new.controller, &described.controller, &old.controller);
    if (!check_def(&new, error))
        return false;
    sn_animator_def animation = animator_def_of(&new);
    if ((new.model != old.model || new.machine != old.machine || new.clip_events != old.clip_events ||
         new.root_motion != old.root_motion) &&
        !sn_animator_update(character->animator, &animation, error))
        return false;

    bool resized = new.model != old.model || new.scale != old.scale;
    bool same_overrides = new.limb_override_count == old.limb_override_count &&
                          (new.limb_override_count == 0 || new.limb_overrides == old.limb_overrides);
    keep_def(cast, character, &new);
    if (resized || new.mass != old.mass || !same_overrides)
        rebuild(cast, character, old.model);
    sn_controller_configure(cast, character);
    if (resized || !same_controller(&new.controller, &old.controller))
        sn_controller_place(cast, character);
    if (resized || !same_feet(&new.feet, &old.feet))
        sn_configure_feet(cast, character);
    sn_set_free_limbs(cast, character, character->limbs ? character->limbs->free : 0);
    sn_refresh_limbs(cast, character);
    if (!sn_vec3_equal(new.position, described.position) ||
        !sn_vec3_equal(sn_quat_vector(new.rotation), sn_quat_vector(described.rotation)))
        sn_character_place(cast, id, (sn_transform){new.position, new.rotation}, NULL);
    return true;
}

bool sn_character_place(sn_cast *cast, sn_character_id id, sn_transform place, sn_error *error)
{
    sn_character *character = sn_character_to_change(cast, id, error);
    if (!character || !check_place(place.position, place.rotation, error))
        return false;
    sn_teleport_character(cast, character, (sn_transform){place.position, sn_quat_normalize(place.rotation)});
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
        character->hidden_nodes = SN_HEAP_NEW(cast->heap, bool, model->node_count);
    for (int below = node; below < model->node_count; below++)
        if (sn_model_node_is_under(model, below, node))
            character->hidden_nodes[below] = !visible;
    return true;
}
