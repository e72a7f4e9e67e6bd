// A ragdoll's life: the hand-off, and the pose and place that its bodies give.
#include "character/blows.h"
#include "character/feet.h"
#include "character/limbs.h"
#include "character/recovery.h"

#include <sinew/physics/query.h>

#include <string.h>

sn_ragdoll_def sn_default_ragdoll_def(void)
{
    return (sn_ragdoll_def){.root = -1};
}

// The limbs at and below a joint, as bits. A joint that has none below it gives the limb that it is part of.
static uint64_t limbs_under(const sn_rig *rig, int root)
{
    uint64_t bits = 0;
    int top = root < 0 ? 0 : -1;
    for (int pass = 0; !bits; pass++) {
        if (pass > 0)
            top = sn_rig_limb_of(rig, root);
        for (int i = 0; i < rig->limb_count; i++) {
            const sn_rig_limb *limb = &rig->limbs[i];
            if (i == top || (limb->parent >= 0 && (bits >> limb->parent & 1)) ||
                (root >= 0 && sn_skeleton_is_under(rig->model->skeleton, limb->joint, root)))
                bits |= (uint64_t)1 << i;
        }
    }
    return bits;
}

typedef struct ground_search {
    const sn_world *world;
    sn_character_id self;
} ground_search;

static bool is_not_own(void *user, sn_body_id body, uint64_t tag)
{
    (void)tag;
    const ground_search *search = user;
    return !sn_handle_equal(sn_owner_character(sn_body_owner(search->world, body)).handle,
                            search->self.handle);
}

// The character is under its hips, level with its lowest limb.
static sn_vec3 place_under_limbs(const sn_cast *cast, const sn_character *character, sn_footing *footing)
{
    const sn_limbs *limbs = character->limbs;
    if (!sn_body_is_alive(cast->world, limbs->items[0].body))
        return character->transform.position;
    sn_vec3 hips = sn_body_transform(cast->world, limbs->items[0].body).position, feet = hips;
    for (int i = 0; i < limbs->count; i++) {
        const sn_rig_limb *plan = &character->rig->limbs[i];
        if (!sn_body_is_alive(cast->world, limbs->items[i].body))
            continue;
        sn_transform body = sn_body_transform(cast->world, limbs->items[i].body);
        float reach =
            fabsf(sn_quat_rotate(body.rotation, SN_VEC3_Y).y) * (0.5f * plan->length - plan->radius) +
            plan->radius;
        feet.y = sn_minf(feet.y, body.position.y - reach * character->def.scale);
    }
    ground_search search = {cast->world, character->id};
    sn_query_filter filter = sn_default_query_filter();
    filter.as_body = limbs->items[0].body;
    filter.accept = is_not_own;
    filter.user = &search;
    sn_query_hit hit;
    *footing = (sn_footing){0};
    if (sn_world_raycast(cast->world, hips, sn_v3(0, -1, 0), hips.y - feet.y + 0.05f * character->height,
                         &filter, &hit)) {
        *footing = (sn_footing){hit.body, hit.point, hit.normal};
        feet.y = sn_maxf(feet.y, hit.point.y);
    }
    return sn_inside_world(feet);
}

void sn_start_ragdoll(sn_cast *cast, sn_character *character, const sn_ragdoll_def *def)
{
    sn_need_rig(cast, character);
    uint64_t free = limbs_under(character->rig, def->root);
    if (sn_is_whole_ragdoll(character) && !(free & 1))
        sn_end_ragdoll(cast, character, sn_maxf(def->fade, sn_default_recover_def().fade), false);
    bool was_ragdoll = sn_is_ragdoll(character), was_whole = sn_is_whole_ragdoll(character);
    sn_footing footing = character->controller ? character->controller->footing : (sn_footing){0};
    sn_set_free_limbs(cast, character, free);

    sn_limbs *limbs = character->limbs;
    limbs->root = free & 1 ? -1 : def->root;
    limbs->wanted_strength = def->strength;
    if (was_ragdoll && def->fade > 0)
        limbs->strength_rate = fabsf(def->strength - limbs->strength) / def->fade;
    else
        limbs->strength = def->strength;
    if (!was_ragdoll)
        limbs->by_machine = limbs->is_weightless = false;
    if (was_ragdoll && (was_whole || !(free & 1)))
        return;
    sn_restart_rest(&limbs->rest);
    limbs->was_awake = true;
    limbs->gravity_delay = def->gravity_delay;
    if (def->gravity_delay > 0)
        sn_set_weightless(cast, limbs, true);
    if (!(free & 1))
        return;
    sn_vec3 place = place_under_limbs(cast, character, &limbs->footing);
    limbs->origin = sn_vec3_negate(sn_world_to_model(character, place));
    limbs->footing = footing;
    if (character->knock.impulse > 0)
        sn_turn_with_knock(cast, character);
    sn_destroy_recovery(cast, character);
    sn_controller_set_active(cast, character, false);
    sn_reset_feet(character);
}

bool sn_character_ragdoll(sn_cast *cast, sn_character_id id, const sn_ragdoll_def *def, sn_error *error)
{
    sn_character *character = sn_character_to_change(cast, id, error);
    if (!character || (def->root != -1 && !sn_check_joint(character->def.model, def->root, "root", error)))
        return false;
    if (!(def->strength >= 0 && def->strength <= 1))
        return sn_fail(error, "strength must be from 0 to 1, not %g", def->strength);
    if (!(def->fade >= 0 && isfinite(def->fade) && def->gravity_delay >= 0 && isfinite(def->gravity_delay)))
        return sn_fail(error, "fade and gravity_delay must be seconds, and not negative");
    sn_start_ragdoll(cast, character, def);
    return true;
}

void sn_fade_strength(const sn_cast *cast, sn_limbs *limbs)
{
    limbs->strength = sn_approach(limbs->strength, limbs->wanted_strength, limbs->strength_rate * cast->dt);
}

// Only rotations are taken from the bodies, so that bones keep their length however far a joint is strained.
void sn_pose_from_limbs(const sn_cast *cast, sn_character *character)
{
    const sn_limbs *limbs = character->limbs;
    const sn_rig *rig = character->rig;
    sn_pose *pose = &character->pose;
    sn_transform joints[SN_MAX_LIMBS]; // in model space
    signed char limb_at[SN_MAX_JOINTS];
    memset(limb_at, -1, (size_t)rig->model->joint_count);
    if (limbs->root < 0) {
        sn_pose_copy(pose, &limbs->held);
        sn_shift_roots(pose, limbs->origin);
    }
    for (int i = 0; i < limbs->count; i++) {
        const sn_rig_limb *plan = &rig->limbs[i];
        if (!sn_limb_is_free(limbs, i) || !sn_body_is_alive(cast->world, limbs->items[i].body))
            continue;
        sn_transform body = sn_body_transform(cast->world, limbs->items[i].body);
        joints[i] = sn_transform_mul(sn_transform_relative(character->transform, body),
                                     sn_transform_inverse(sn_limb_center(character, i)));
        joints[i].position = sn_vec3_scale(joints[i].position, 1 / character->def.scale);
        limb_at[plan->joint] = (signed char)i;
        bool is_top = i > 0 && (plan->detached || !sn_limb_is_free(limbs, plan->parent));
        int count = 0;
        const int *below =
            limbs->root >= 0 && is_top ? sn_skeleton_subtree(pose->skeleton, plan->joint, &count) : NULL;
        for (int k = 1; k < count; k++)
            sn_pose_set_local(pose, below[k], sn_pose_local(&limbs->held, below[k]));
    }
    for (int joint = 0; joint < rig->model->joint_count; joint++) {
        int i = (int)limb_at[joint];
        if (i < 0)
            sn_pose_update_joint(pose, joint);
        else
            sn_pose_place_joint(pose, joint, i == 0 ? &joints[i].position : NULL, joints[i].rotation);
    }
    for (int i = 1; i < limbs->count; i++) {
        const sn_rig_limb *plan = &rig->limbs[i];
        if (!plan->detached || limb_at[plan->joint] < 0)
            continue;
        sn_transform parent = sn_placed_joint(SN_TRANSFORM_IDENTITY, 1, pose, rig->limbs[plan->parent].joint);
        sn_pose_set_position(pose, plan->joint, sn_transform_point(parent, limbs->items[i].socket));
    }
}

void sn_read_limbs(const sn_cast *cast, sn_character *character)
{
    sn_limbs *limbs = character->limbs;
    bool is_awake = sn_body_is_awake(cast->world, limbs->items[0].body);
    bool is_frozen = !is_awake && !limbs->was_awake && sn_is_limp(character) && character->springs.count == 0;
    limbs->was_awake = is_awake;
    if (is_frozen && limbs->rest.settled) {
        limbs->rest.just_settled = false;
        return;
    }
    if (sn_is_whole_ragdoll(character))
        character->transform.position = place_under_limbs(cast, character, &limbs->footing);
    sn_pose_from_limbs(cast, character);
    sn_watch_for_rest(cast, character);
}

// One who sits, however slumped, gets up as from the back.
bool sn_lies_face_up(const sn_character *character)
{
    const sn_rig *rig = character->rig;
    const float sitting = 0.5f;
    return rig && sn_quat_rotate(sn_world_joint(character, rig->limbs[0].joint).rotation,
                                 sn_vec3_add_scaled(rig->belly, rig->headwards, sitting))
                          .y > 0;
}

bool sn_character_is_ragdoll(const sn_cast *cast, sn_character_id id)
{
    const sn_character *character = sn_find_character(cast, id);
    return character && sn_is_ragdoll(character);
}

bool sn_character_is_settled(const sn_cast *cast, sn_character_id id)
{
    const sn_character *character = sn_find_character(cast, id);
    return character && sn_is_ragdoll(character) && character->limbs->rest.settled;
}

bool sn_character_is_face_up(const sn_cast *cast, sn_character_id id)
{
    const sn_character *character = sn_find_character(cast, id);
    return character && sn_lies_face_up(character);
}
