// IK goals by handle: creating, changing and destroying them.
#include "character/goals.h"
#include "character/common/poses.h"
#include "character/following.h"

sn_goal_id sn_goal_create(sn_cast *cast, const sn_goal_def *def, sn_error *error)
{
    sn_character *character = sn_character_to_change(cast, def->character, error);
    sn_goal_def resolved = *def;
    if (!character || !sn_resolve_goal(character->def.model, &resolved, error) ||
        !sn_check_leader(cast, def, NULL, error) ||
        !sn_heap_admit(cast->env.heap, sizeof(sn_goal) + (size_t)def->limit_count * sizeof(sn_ik_limit),
                       error))
        return (sn_goal_id){0};
    sn_goal *goal = SN_HEAP_NEW(cast->env.heap, sn_goal, 1);
    goal->id.handle = sn_roster_add(cast->env.heap, &cast->goals, goal);
    sn_define_goal(goal, cast->env.heap, character->def.model, &resolved);
    SN_ARRAY_PUSH(cast->env.heap, &character->goals, goal);
    sn_locate_leader(cast, character, goal);
    sn_configure_following(cast, character);
    return goal->id;
}

void sn_goal_destroy(sn_cast *cast, sn_goal_id id)
{
    sn_goal *goal = sn_roster_find(&cast->goals, id.handle);
    sn_character *character = goal ? sn_character_to_change(cast, goal->def.character, NULL) : NULL;
    if (!character)
        return;
    SN_UNLIST(&character->goals, goal);
    if (sn_has_leader(&goal->def))
        sn_configure_following(cast, character);
    sn_heap_free(cast->env.heap, (void *)goal->def.limits);
    sn_roster_remove(cast->env.heap, &cast->goals, id.handle);
}

bool sn_goal_is_alive(const sn_cast *cast, sn_goal_id id)
{
    return sn_roster_find(&cast->goals, id.handle) != NULL;
}

sn_goal_def sn_goal_describe(const sn_cast *cast, sn_goal_id id)
{
    const sn_goal *goal = sn_roster_find(&cast->goals, id.handle);
    return goal ? goal->def : (sn_goal_def){0};
}

bool sn_goal_update(sn_cast *cast, sn_goal_id id, const sn_goal_def *def, sn_error *error)
{
    sn_goal *goal = sn_roster_find(&cast->goals, id.handle);
    if (!goal)
        return sn_fail(error, "the IK goal has been destroyed");
    sn_character *character = sn_character_to_change(cast, goal->def.character, error);
    sn_goal_def resolved = *def;
    resolved.character = goal->def.character;
    if (!character || !sn_resolve_goal(character->def.model, &resolved, error) ||
        !sn_check_leader(cast, def, &goal->def, error))
        return false;
    bool had_leader = sn_has_leader(&goal->def);
    sn_define_goal(goal, cast->env.heap, character->def.model, &resolved);
    sn_locate_leader(cast, character, goal);
    if (had_leader != sn_has_leader(def))
        sn_configure_following(cast, character);
    return true;
}

float sn_goal_miss(const sn_cast *cast, sn_goal_id id)
{
    const sn_goal *goal = sn_roster_find(&cast->goals, id.handle);
    return goal ? goal->miss : 0;
}

sn_goal_id sn_character_next_goal(const sn_cast *cast, sn_character_id id, sn_goal_id after)
{
    const sn_character *character = sn_find_character(cast, id);
    bool is_next = sn_handle_is_null(after.handle);
    for (int i = 0; character && i < character->goals.count; i++) {
        if (is_next)
            return character->goals.items[i]->id;
        is_next = sn_handle_equal(character->goals.items[i]->id.handle, after.handle);
    }
    return (sn_goal_id){0};
}

// A goal whose leader has lost its joint follows that character's feet.
static void rebind_followers(const sn_cast *cast, const sn_character *character, const sn_model *old)
{
    for (int slot = 0; slot < cast->goals.slots.count; slot++) {
        sn_goal *goal = cast->goals.slots.items[slot];
        if (goal && sn_handle_equal(goal->def.leader.character.handle, character->id.handle) &&
            goal->def.leader.joint >= 0)
            goal->def.leader.joint = sn_same_joint(old, goal->def.leader.joint, character->def.model);
    }
}

void sn_rebind_goals(sn_cast *cast, sn_character *character, const sn_model *old)
{
    const sn_model *model = character->def.model;
    rebind_followers(cast, character, old);
    sn_configure_following(cast, character);
    for (int i = character->goals.count - 1; i >= 0; i--) {
        sn_goal *goal = character->goals.items[i];
        sn_goal_def def = goal->def;
        def.root = sn_same_joint(old, def.root, model);
        def.tip = sn_same_joint(old, def.tip, model);
        for (int k = 0; k < def.limit_count; k++)
            ((sn_ik_limit *)def.limits)[k].joint = sn_same_joint(old, def.limits[k].joint, model);
        if (def.root < 0 || !sn_goal_update(cast, goal->id, &def, NULL))
            sn_goal_destroy(cast, goal->id);
    }
}

void sn_destroy_goals(sn_cast *cast, sn_character *character)
{
    while (character->goals.count > 0)
        sn_goal_destroy(cast, character->goals.items[character->goals.count - 1]->id);
    SN_ARRAY_FREE(cast->env.heap, &character->goals);
}
