// Everything that only reads a character.
#include "character/balancing.h"
#include "character/common/poses.h"
#include "character/common/upright.h"
#include "character/morphs.h"
#include "character/ragdoll/readback.h"
#include "character/records.h"
#include "core/hash.h"
#include "core/scratch.h"
#include <sinew/character/inspect.h>

static const sn_character *find_or_blank(const sn_cast *cast, sn_character_id id)
{
    static const sn_character blank = {.figure = {.transform.rotation.w = 1, .previous.rotation.w = 1}};
    const sn_character *character = sn_find_character(cast, id);
    return character ? character : &blank;
}

uint64_t sn_character_tag(const sn_cast *cast, sn_character_id id)
{
    return find_or_blank(cast, id)->def.tag;
}

const sn_model *sn_character_model(const sn_cast *cast, sn_character_id id)
{
    return find_or_blank(cast, id)->def.model;
}

sn_transform sn_character_transform(const sn_cast *cast, sn_character_id id)
{
    return find_or_blank(cast, id)->figure.transform;
}

float sn_character_yaw(const sn_cast *cast, sn_character_id id)
{
    return sn_yaw_of(find_or_blank(cast, id)->figure.transform.rotation);
}

sn_vec3 sn_character_velocity(const sn_cast *cast, sn_character_id id)
{
    return find_or_blank(cast, id)->figure.velocity;
}

sn_vec3 sn_character_walk_velocity(const sn_cast *cast, sn_character_id id)
{
    const sn_character *character = find_or_blank(cast, id);
    if (sn_is_staggering(character))
        return sn_flat(character->figure.wanted_velocity);
    return character->controller ? character->controller->walked : sn_flat(character->figure.velocity);
}

static sn_footing footing_of(const sn_cast *cast, sn_character_id id)
{
    const sn_character *character = find_or_blank(cast, id);
    if (sn_is_staggering(character) && character->balance->stagger.has_begun)
        return character->balance->stagger.footing;
    if (sn_ragdoll_is_whole(character->ragdoll))
        return character->ragdoll->footing;
    return character->controller ? character->controller->footing : (sn_footing){0};
}

bool sn_character_is_grounded(const sn_cast *cast, sn_character_id id)
{
    const sn_character *character = find_or_blank(cast, id);
    return !sn_handle_is_null(footing_of(cast, id).body.handle) ||
           (sn_has_capsule(character) && character->controller->stuck);
}

sn_body_id sn_character_ground(const sn_cast *cast, sn_character_id id)
{
    return footing_of(cast, id).body;
}

sn_vec3 sn_character_ground_normal(const sn_cast *cast, sn_character_id id)
{
    return footing_of(cast, id).normal;
}

sn_body_id sn_character_capsule(const sn_cast *cast, sn_character_id id)
{
    const sn_controller *controller = find_or_blank(cast, id)->controller;
    return controller ? controller->body : (sn_body_id){0};
}

sn_animator *sn_character_animator(const sn_cast *cast, sn_character_id id)
{
    return find_or_blank(cast, id)->animator;
}

sn_transform sn_character_joint(const sn_cast *cast, sn_character_id id, int joint)
{
    return sn_character_joint_at(cast, id, joint, 1);
}

bool sn_character_is_node_visible(const sn_cast *cast, sn_character_id id, int node)
{
    const sn_character *character = sn_find_character(cast, id);
    return character && node >= 0 && node < character->def.model->node_count &&
           !(character->hidden_nodes && character->hidden_nodes[node]);
}

sn_transform sn_character_transform_at(const sn_cast *cast, sn_character_id id, float alpha)
{
    const sn_character *character = find_or_blank(cast, id);
    return alpha >= 1 ? character->figure.transform
                      : sn_transform_lerp(character->figure.previous, character->figure.transform, alpha);
}

// It may be in scratch memory, which the caller releases.
static sn_pose pose_at(const sn_cast *cast, const sn_character *character, float alpha)
{
    if (alpha >= 1)
        return character->figure.pose;
    sn_pose pose = sn_scratch_pose(&cast->env, character->def.model, cast->env.context->scratch);
    sn_pose_blend(&pose, &character->figure.previous_pose, &character->figure.pose, alpha, NULL);
    sn_pose_update(&pose);
    return pose;
}

sn_transform sn_character_joint_at(const sn_cast *cast, sn_character_id id, int joint, float alpha)
{
    const sn_character *character = sn_find_character(cast, id);
    if (!character || !sn_check_joint(character->def.model, joint, "it", NULL))
        return SN_TRANSFORM_IDENTITY;
    size_t mark = sn_scratch_mark(cast->env.context->scratch);
    sn_pose pose = pose_at(cast, character, alpha);
    sn_transform placed =
        sn_placed_joint(sn_character_transform_at(cast, id, alpha), character->def.scale, &pose, joint);
    sn_scratch_release(cast->env.context->scratch, mark);
    return placed;
}

void sn_character_joint_matrices(const sn_cast *cast, sn_character_id id, float alpha, sn_affine *matrices)
{
    const sn_character *character = sn_find_character(cast, id);
    if (!character)
        return;
    size_t mark = sn_scratch_mark(cast->env.context->scratch);
    sn_pose pose = pose_at(cast, character, alpha);
    sn_transform place = sn_character_transform_at(cast, id, alpha);
    sn_affine to_world =
        sn_affine_from_trs((sn_trs){place.position, place.rotation, sn_vec3_splat(character->def.scale)});
    for (int joint = 0; joint < character->def.model->joint_count; joint++) {
        sn_affine in_model;
        for (int row = 0; row < 3; row++)
            for (int column = 0; column < 4; column++)
                in_model.m[row][column] = pose.model[joint].columns[column][row];
        matrices[joint] = sn_affine_mul(&to_world, &in_model);
    }
    sn_scratch_release(cast->env.context->scratch, mark);
}

sn_aabb sn_character_bounds(const sn_cast *cast, sn_character_id id)
{
    const sn_character *character = sn_find_character(cast, id);
    if (!character)
        return (sn_aabb){0};
    sn_aabb joints = SN_AABB_EMPTY;
    for (int joint = 0; joint < character->def.model->joint_count; joint++)
        joints = sn_aabb_include(joints, sn_pose_position(&character->figure.pose, joint));
    float scale = character->def.scale;
    // The skin reaches beyond the joints, by as much as a cartoon's head.
    joints = sn_aabb_grow((sn_aabb){sn_vec3_scale(joints.min, scale), sn_vec3_scale(joints.max, scale)},
                          0.6f * scale * sn_vec3_largest(sn_aabb_size(character->def.model->bounds)));
    return sn_aabb_union(sn_aabb_transform(joints, character->figure.previous),
                         sn_aabb_transform(joints, character->figure.transform));
}

sn_vec3 sn_character_focus(const sn_cast *cast, sn_character_id id, float alpha)
{
    const sn_character *character = find_or_blank(cast, id);
    sn_vec3 feet = sn_character_transform_at(cast, id, alpha).position;
    const sn_controller *controller = character->controller;
    return controller ? sn_raised(feet, sn_lerpf(controller->previous_step_lag, controller->step_lag, alpha))
                      : feet;
}

float sn_character_height(const sn_cast *cast, sn_character_id id)
{
    const sn_character *character = find_or_blank(cast, id);
    return character->controller ? character->controller->standing_height : character->figure.height;
}

float sn_character_present_height(const sn_cast *cast, sn_character_id id)
{
    const sn_character *character = find_or_blank(cast, id);
    return character->controller ? character->controller->shape.height : character->figure.height;
}

bool sn_character_is_crouched(const sn_cast *cast, sn_character_id id)
{
    const sn_controller *controller = find_or_blank(cast, id)->controller;
    return controller && controller->shape.height < controller->standing_height;
}

sn_character_report sn_character_get_report(const sn_cast *cast, sn_character_id id)
{
    const sn_character *character = find_or_blank(cast, id);
    const sn_feet *feet = character->feet;
    sn_vec3 stride =
        character->animator ? sn_animator_get_motion(character->animator).stride_velocity : SN_VEC3_ZERO;
    sn_character_report report = {
        .wanted_velocity = character->figure.wanted_velocity,
        .velocity = sn_velocity_over_ground(character->controller, &character->figure),
        .animation_velocity =
            sn_quat_rotate(character->figure.transform.rotation, sn_vec3_scale(stride, character->def.scale)),
        .playback_rate = feet ? feet->stride_rate : 1,
        .strength = sn_ragdoll_is_active(character->ragdoll) ? character->ragdoll->strength : 0,
        .foot_count = feet ? feet->count : 0,
    };
    for (int i = 0; i < report.foot_count; i++) {
        const sn_foot *foot = &feet->items[i];
        report.feet[i] = (sn_foot_report){foot->leg.joints,
                                          foot->target,
                                          foot->ground.point,
                                          foot->ground.normal,
                                          sn_footing_is_ground(&foot->ground),
                                          foot->locked};
    }
    return report;
}

int sn_character_limb_count(const sn_cast *cast, sn_character_id id)
{
    const sn_character *character = sn_find_character(cast, id);
    return character && character->ragdoll ? character->ragdoll->count : 0;
}

sn_body_id sn_character_limb_at(const sn_cast *cast, sn_character_id id, int index)
{
    if (index < 0 || index >= sn_character_limb_count(cast, id))
        return (sn_body_id){0};
    return sn_find_character(cast, id)->ragdoll->limbs[index].body;
}

sn_body_id sn_character_limb(const sn_cast *cast, sn_character_id id, int joint)
{
    const sn_character *character = sn_find_character(cast, id);
    if (!character || !character->ragdoll || !sn_check_joint(character->def.model, joint, "it", NULL))
        return (sn_body_id){0};
    return character->ragdoll->limbs[sn_rig_limb_of(character->rig, joint)].body;
}

bool sn_cast_hides_from_queries(const sn_cast *cast, uint64_t owner)
{
    const sn_character *character = sn_find_character(cast, sn_owner_character(owner));
    if (!character)
        return false;
    bool limbs_answer =
        character->def.hitboxes || !sn_has_capsule(character) || sn_is_getting_up(character->recovery);
    return sn_owner_is_capsule(owner) == limbs_answer;
}

bool sn_character_is_ragdoll(const sn_cast *cast, sn_character_id id)
{
    const sn_character *character = sn_find_character(cast, id);
    return character && sn_ragdoll_is_asked_for(character->ragdoll) &&
           (!sn_is_staggering(character) || character->balance->partial);
}

bool sn_character_is_settled(const sn_cast *cast, sn_character_id id)
{
    const sn_character *character = sn_find_character(cast, id);
    return character && sn_ragdoll_is_asked_for(character->ragdoll) && character->ragdoll->settling.settled;
}

bool sn_character_is_face_up(const sn_cast *cast, sn_character_id id)
{
    const sn_character *character = sn_find_character(cast, id);
    return character && sn_lies_face_up(character->rig, &character->figure);
}

uint64_t sn_cast_hash(const sn_cast *cast)
{
    uint64_t hash = 0;
    for (int i = 0; i < cast->characters.slots.count; i++) {
        const sn_character *character = cast->characters.slots.items[i];
        if (!character)
            continue;
        hash = SN_HASH_VALUE(hash, character->figure.transform);
        hash = SN_HASH_VALUE(hash, character->figure.velocity);
        hash = sn_hash_bytes(hash, character->figure.pose.local,
                             (size_t)sn_pose_block_count(character->figure.pose.skeleton) *
                                 sizeof(sn_pose_block));
        hash = sn_animator_hash(character->animator, hash);
        if (character->morphs)
            hash = sn_hash_morphs(character, hash);
    }
    return hash;
}

static bool validate_character(const sn_cast *cast, const sn_character *character, sn_error *error)
{
    if (!sn_vec3_is_finite(character->figure.transform.position) ||
        !sn_vec3_is_finite(character->figure.velocity) ||
        !(fabsf(sn_quat_dot(character->figure.transform.rotation, character->figure.transform.rotation) - 1) <
          1e-3f))
        return sn_fail(error, "its place or velocity is not valid");
    for (int joint = 0; joint < character->def.model->joint_count; joint++)
        if (!sn_vec3_is_finite(sn_pose_position(&character->figure.pose, joint)))
            return sn_fail(error, "joint %d is not finite", joint);
    // The world also turns off a capsule that leaves it.
    if (character->controller && !sn_has_capsule(character) &&
        sn_body_describe(cast->env.world, character->controller->body).enabled)
        return sn_fail(error, "its capsule must be off while it is a whole ragdoll");
    const sn_ragdoll *ragdoll = character->ragdoll;
    if ((ragdoll != NULL) != (sn_wants_hitboxes(character) || sn_ragdoll_is_active(character->ragdoll)))
        return sn_fail(error,
                       "it must have limbs exactly when it has hitboxes, is a ragdoll or is getting up");
    for (int i = 0; ragdoll && i < ragdoll->count; i++) {
        bool is_jointed = sn_limb_is_free(ragdoll, i) && i > 0;
        if (!is_jointed && sn_joint_is_alive(cast->env.world, ragdoll->limbs[i].joint))
            return sn_fail(error, "limb %d has a joint and is not free", i);
    }
    return true;
}

bool sn_cast_validate(const sn_cast *cast, sn_error *error)
{
    int goals = 0, springs = 0, attachments = 0;
    for (int i = 0; i < cast->characters.slots.count; i++) {
        const sn_character *character = cast->characters.slots.items[i];
        if (!character)
            continue;
        if (!validate_character(cast, character, error))
            return sn_fail_within(error, "character %d", i);
        goals += character->goals.count;
        springs += character->springs.count;
        attachments += character->attachments.count;
    }
    if (goals != cast->goals.pool.live_count || springs != cast->springs.pool.live_count ||
        attachments != cast->attachments.pool.live_count)
        return sn_fail(error, "a goal, spring or attachment has no character");
    return true;
}
