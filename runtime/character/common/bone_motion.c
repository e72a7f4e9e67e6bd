#include "character/common/bone_motion.h"
#include "character/common/poses.h"
#include "character/common/upright.h"

static const float MAX_TURN_RATE = 25; // rad/s: a faster turn counts as a teleport

// It uses the figure's velocity and not the change in its position, which stairs and pushes make jerky.
sn_bone_motion sn_measure_bone_motion(const sn_environment *env, const sn_figure *figure, bool is_simulated)
{
    sn_bone_motion motion = {figure, sn_scratch_pose(env, figure->model, env->context->scratch),
                             figure->previous, .dt = env->dt};
    sn_pose_copy(&motion.before, &figure->previous_pose);
    sn_pose_update(&motion.before);
    if (is_simulated)
        return motion;
    if (sn_quat_angle_between(figure->previous.rotation, figure->transform.rotation) >
        MAX_TURN_RATE * env->dt)
        motion.place_before.rotation = figure->transform.rotation;
    sn_vec3 moved = sn_raised(sn_vec3_sub(figure->transform.position, figure->previous.position),
                              figure->pose_lag - figure->previous_pose_lag);
    motion.drift = sn_vec3_add_scaled(figure->velocity, moved, -1 / env->dt);
    return motion;
}

sn_twist sn_bone_twist(const sn_bone_motion *motion, int joint, sn_vec3 point_in_joint)
{
    const sn_figure *figure = motion->figure;
    // Positions are relative to the figure, so that nothing is lost to rounding far from the origin.
    sn_transform place = {SN_VEC3_ZERO, figure->transform.rotation};
    sn_transform place_before = {sn_vec3_sub(motion->place_before.position, figure->transform.position),
                                 motion->place_before.rotation};
    sn_transform now = sn_placed_joint(place, figure->scale, &figure->pose, joint);
    sn_transform before = sn_placed_joint(place_before, figure->scale, &motion->before, joint);
    sn_vec3 moved =
        sn_vec3_sub(sn_transform_point(now, point_in_joint), sn_transform_point(before, point_in_joint));
    sn_vec3 turned = sn_quat_to_rotation_vector(sn_quat_mul(now.rotation, sn_quat_inverse(before.rotation)));
    return (sn_twist){sn_vec3_clamp_length(sn_vec3_add_scaled(motion->drift, moved, 1 / motion->dt),
                                           SN_MAX_CHARACTER_SPEED),
                      sn_vec3_scale(turned, 1 / motion->dt)};
}
