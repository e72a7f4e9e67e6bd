// A character's pose in the world, and how its bones are moving.
#include "character/internal.h"
#include "core/scratch.h"

static const float MAX_TURN_RATE = 25; // rad/s: a character that turned faster was set there

sn_pose sn_create_pose(const sn_cast *cast, const sn_model *model, bool with_model)
{
    void *memory = sn_heap_alloc(cast->heap, sn_pose_size(model->skeleton, with_model));
    return sn_pose_init(model->skeleton, cast->context->simd, memory, with_model);
}

sn_pose sn_scratch_pose(const sn_cast *cast, const sn_model *model, sn_scratch *scratch)
{
    void *memory = sn_scratch_alloc(scratch, sn_pose_size(model->skeleton, true));
    return sn_pose_init(model->skeleton, cast->context->simd, memory, true);
}

sn_transform sn_placed_joint(sn_transform place, float scale, const sn_pose *pose, int joint)
{
    return sn_transform_mul(place, (sn_transform){sn_vec3_scale(sn_pose_position(pose, joint), scale),
                                                  sn_pose_rotation(pose, joint)});
}

sn_transform sn_world_joint(const sn_character *character, int joint)
{
    return sn_placed_joint(character->transform, character->def.scale, &character->pose, joint);
}

void sn_shift_roots(sn_pose *pose, sn_vec3 shift)
{
    int count = sn_skeleton_joint_count(pose->skeleton);
    for (int joint = 0; joint < count; joint++) {
        if (sn_skeleton_parent(pose->skeleton, joint) != SN_NO_JOINT)
            continue;
        sn_trs local = sn_pose_local(pose, joint);
        local.position = sn_vec3_add(local.position, shift);
        sn_pose_set_local(pose, joint, local);
    }
}

void sn_tilt_roots(sn_pose *pose, sn_quat tilt)
{
    int count = sn_skeleton_joint_count(pose->skeleton);
    for (int joint = 0; joint < count; joint++) {
        if (sn_skeleton_parent(pose->skeleton, joint) != SN_NO_JOINT)
            continue;
        sn_trs local = sn_pose_local(pose, joint);
        local.position = sn_quat_rotate(tilt, local.position);
        local.rotation = sn_quat_mul(tilt, local.rotation);
        sn_pose_set_local(pose, joint, local);
    }
}

int sn_same_joint(const sn_model *from, int joint, const sn_model *to)
{
    return joint < 0 ? -1 : sn_model_find_joint(to, sn_skeleton_joint_name(from->skeleton, joint));
}

// The character's own velocity stands in for the change of its place, which stairs and shoves make jerky.
sn_bone_motion sn_measure_bone_motion(const sn_cast *cast, const sn_character *character)
{
    sn_bone_motion motion = {character, sn_scratch_pose(cast, character->def.model, cast->context->scratch),
                             character->previous, .dt = cast->dt};
    sn_pose_copy(&motion.before, &character->previous_pose);
    sn_pose_update(&motion.before);
    if (sn_is_whole_ragdoll(character))
        return motion;
    if (sn_quat_angle_between(character->previous.rotation, character->transform.rotation) >
        MAX_TURN_RATE * cast->dt)
        motion.place_before.rotation = character->transform.rotation;
    sn_vec3 moved = sn_raised(sn_vec3_sub(character->transform.position, character->previous.position),
                              character->pose_lag - character->previous_pose_lag);
    motion.drift = sn_vec3_add_scaled(character->velocity, moved, -1 / cast->dt);
    return motion;
}

sn_twist sn_bone_twist(const sn_bone_motion *motion, int joint, sn_vec3 point_in_joint)
{
    const sn_character *character = motion->character;
    // Places are taken from the character's own, so that nothing is lost to rounding far from the origin.
    sn_transform place = {SN_VEC3_ZERO, character->transform.rotation};
    sn_transform place_before = {sn_vec3_sub(motion->place_before.position, character->transform.position),
                                 motion->place_before.rotation};
    sn_transform now = sn_placed_joint(place, character->def.scale, &character->pose, joint);
    sn_transform before = sn_placed_joint(place_before, character->def.scale, &motion->before, joint);
    sn_vec3 moved =
        sn_vec3_sub(sn_transform_point(now, point_in_joint), sn_transform_point(before, point_in_joint));
    sn_vec3 turned = sn_quat_to_rotation_vector(sn_quat_mul(now.rotation, sn_quat_inverse(before.rotation)));
    return (sn_twist){sn_vec3_clamp_length(sn_vec3_add_scaled(motion->drift, moved, 1 / motion->dt),
                                           SN_MAX_CHARACTER_SPEED),
                      sn_vec3_scale(turned, 1 / motion->dt)};
}
