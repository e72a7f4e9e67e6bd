// Spring bones by handle: creating, changing and destroying them.
#include "character/springs.h"
#include "character/common/poses.h"

static sn_spring *add_spring(sn_cast *cast, sn_character *character, const sn_spring_def *def)
{
    sn_need_rig(cast, character);
    sn_spring *spring = SN_HEAP_NEW(cast->env.heap, sn_spring, 1);
    spring->id.handle = sn_roster_add(cast->env.heap, &cast->springs, spring);
    spring->def = *def;
    spring->weight = 1;
    sn_bind_spring(spring, cast->env.heap, character->def.model);
    SN_ARRAY_PUSH(cast->env.heap, &character->springs, spring);
    return spring;
}

static bool shares_joints(const sn_character *character, const sn_spring *spring, int root)
{
    const sn_skeleton *skeleton = character->def.model->skeleton;
    return sn_skeleton_is_under(skeleton, spring->def.root, root) ||
           sn_skeleton_is_under(skeleton, root, spring->def.root);
}

sn_spring_id sn_spring_create(sn_cast *cast, const sn_spring_def *def, sn_error *error)
{
    sn_character *character = sn_character_to_change(cast, def->character, error);
    if (!character || !sn_check_joint(character->def.model, def->root, "root", error) ||
        !sn_check_spring(def, error) ||
        !sn_heap_admit(cast->env.heap, (size_t)character->def.model->joint_count * sizeof(sn_spring_bone),
                       error))
        return (sn_spring_id){0};
    for (int i = character->springs.count - 1; i >= 0; i--)
        if (character->springs.items[i]->is_models &&
            shares_joints(character, character->springs.items[i], def->root))
            sn_spring_destroy(cast, character->springs.items[i]->id);
    return add_spring(cast, character, def)->id;
}

void sn_spring_destroy(sn_cast *cast, sn_spring_id id)
{
    sn_spring *spring = sn_roster_find(&cast->springs, id.handle);
    sn_character *character = spring ? sn_character_to_change(cast, spring->def.character, NULL) : NULL;
    if (!character)
        return;
    SN_UNLIST(&character->springs, spring);
    sn_heap_free(cast->env.heap, spring->bones);
    sn_roster_remove(cast->env.heap, &cast->springs, id.handle);
}

bool sn_spring_is_alive(const sn_cast *cast, sn_spring_id id)
{
    return sn_roster_find(&cast->springs, id.handle) != NULL;
}

sn_spring_def sn_spring_describe(const sn_cast *cast, sn_spring_id id)
{
    const sn_spring *spring = sn_roster_find(&cast->springs, id.handle);
    return spring ? spring->def : (sn_spring_def){0};
}

bool sn_spring_update(sn_cast *cast, sn_spring_id id, const sn_spring_def *def, sn_error *error)
{
    sn_spring *spring = sn_roster_find(&cast->springs, id.handle);
    if (!spring)
        return sn_fail(error, "the spring has been destroyed");
    if (!sn_character_to_change(cast, spring->def.character, error) || !sn_check_spring(def, error))
        return false;
    sn_spring_def old = spring->def;
    spring->def = *def;
    spring->def.character = old.character;
    spring->def.root = old.root;
    return true;
}

size_t sn_model_springs_size(const sn_model *model)
{
    return model->spring_count == 0 ? 0
                                    : (size_t)model->spring_count * sizeof(sn_spring) +
                                          (size_t)model->joint_count * sizeof(sn_spring_bone);
}

void sn_configure_model_springs(sn_cast *cast, sn_character *character)
{
    for (int i = character->springs.count - 1; i >= 0; i--)
        if (character->springs.items[i]->is_models)
            sn_spring_destroy(cast, character->springs.items[i]->id);
    const sn_model *model = character->def.model;
    int own_count = character->springs.count;
    for (int i = 0; character->def.springs && i < model->spring_count; i++) {
        const sn_model_spring *given = &model->springs[i];
        bool is_taken = false;
        for (int k = 0; k < own_count; k++)
            is_taken |= shares_joints(character, character->springs.items[k], given->root);
        if (is_taken)
            continue;
        sn_spring_def def = sn_default_spring_def();
        def.character = character->id;
        def.root = given->root;
        def.hertz = given->hertz;
        def.damping = given->damping;
        def.drag = given->drag;
        def.pull = given->pull;
        def.radius = given->radius;
        def.collide = given->collide;
        add_spring(cast, character, &def)->is_models = true;
    }
}

void sn_rebind_springs(sn_cast *cast, sn_character *character, const sn_model *old)
{
    for (int i = character->springs.count - 1; i >= 0; i--) {
        sn_spring *spring = character->springs.items[i];
        spring->def.root = sn_same_joint(old, spring->def.root, character->def.model);
        if (spring->def.root < 0)
            sn_spring_destroy(cast, spring->id);
        else
            sn_bind_spring(spring, cast->env.heap, character->def.model);
    }
}

void sn_swing_springs(const sn_cast *cast, sn_character *character)
{
    for (int i = 0; i < character->springs.count; i++)
        sn_swing_spring(character->springs.items[i], &cast->env, &character->figure, character->rig,
                        character->ragdoll ? character->ragdoll->free : 0,
                        cast->has_viewpoint ? &cast->viewpoint : NULL);
}

void sn_destroy_springs(sn_cast *cast, sn_character *character)
{
    while (character->springs.count > 0)
        sn_spring_destroy(cast, character->springs.items[character->springs.count - 1]->id);
    SN_ARRAY_FREE(cast->env.heap, &character->springs);
}
