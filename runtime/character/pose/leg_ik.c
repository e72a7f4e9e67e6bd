#include "character/pose/leg_ik.h"
#include "character/common/poses.h"
#include "character/common/upright.h"
#include "character/rig/proportions.h"
#include <sinew/animation/clip_set.h>

bool sn_check_legs(const sn_character_def *def, sn_error *error)
{
    const sn_feet_def *feet = &def->feet;
    if (feet->leg_count < 0 || feet->leg_count > SN_MAX_LEGS)
        return sn_fail(error, "there can be at most %d legs", SN_MAX_LEGS);
    const sn_skeleton *skeleton = def->model->skeleton;
    for (int i = 0; i < feet->leg_count; i++) {
        const sn_leg_def *leg = &feet->legs[i];
        if (!sn_check_joint(def->model, leg->thigh, "its thigh", error) ||
            !sn_check_joint(def->model, leg->shin, "its shin", error) ||
            !sn_check_joint(def->model, leg->foot, "its foot", error))
            return sn_fail_within(error, "leg %d", i + 1);
        if (leg->shin == leg->thigh || !sn_skeleton_is_under(skeleton, leg->shin, leg->thigh) ||
            sn_skeleton_is_under(skeleton, leg->shin, leg->foot))
            return sn_fail(error, "leg %d must be a thigh, a shin below it and a foot, in that order", i + 1);
    }
    sn_leg_def legs[SN_MAX_LEGS];
    bool has_skin = false;
    for (int joint = 0; feet->enabled && joint < def->model->joint_count; joint++)
        has_skin |= sn_skin_of(def->model, joint)->point_count > 0;
    if (feet->enabled && feet->leg_count == 0 && !has_skin && sn_find_legs(def->model, legs) == 0)
        return sn_fail(error,
                       "no legs were found in %s: list them, as in feet = { legs = { { \"thigh\", \"shin\", "
                       "\"foot\" }, ... } }",
                       def->model->name);
    return true;
}

// The point of a joint's skin that reaches farthest in a direction, of those within `reach` of the ankle.
static const sn_outline_point *farthest_point(const sn_joint_skin *skin, sn_vec3 way, sn_vec3 ankle,
                                              float reach)
{
    const sn_outline_point *farthest = NULL;
    for (const sn_outline_point *point = skin->points; point < skin->points + skin->point_count; point++)
        if (sn_vec3_distance(point->rest, ankle) < reach &&
            (!farthest || sn_vec3_dot(sn_vec3_sub(point->rest, farthest->rest), way) > 0))
            farthest = point;
    return farthest;
}

static void add_to_sole(sn_leg *leg, const sn_outline_point *point)
{
    for (int i = 0; i < leg->sole_count; i++)
        if (leg->sole[i] == point)
            return;
    if (point && leg->sole_count < SN_MAX_SOLE_POINTS)
        leg->sole[leg->sole_count++] = point;
}

// Takes what is lowest as the foot rolls, the level foot's points first. Some feet are skinned to the shin.
static void find_sole(const sn_model *model, sn_leg *leg)
{
    static const float pitches[] = {0, 0.25f, -0.25f, 0.8f, -0.8f, 1.5f, -1.5f, 2.3f};
    static const float rolls[] = {0.3f, -0.3f};
    sn_vec3 ankle = model->joint_rests[leg->joints.foot].position;
    sn_quat facing = sn_facing_rotation(model);
    // A leg that is modelled sticking out sideways, as an insect's may be, stands on its tip.
    sn_vec3 along = sn_vec3_normalize(sn_vec3_sub(ankle, model->joint_rests[leg->joints.shin].position));
    bool is_sprawled = !model->humanoid.found && fabsf(along.y) < 0.3f && fabsf(along.x) > 0.5f;
    leg->is_sprawled = is_sprawled;
    if (is_sprawled)
        facing = sn_quat_between(sn_v3(0, -1, 0), along);
    for (size_t i = 0; i < 2 * sizeof pitches / sizeof *pitches; i++) {
        sn_vec3 way =
            sn_quat_rotate(facing, sn_v3(rolls[i % 2], -sn_cosf(pitches[i / 2]), sn_sinf(pitches[i / 2])));
        for (int joint = 0; joint < model->joint_count; joint++) {
            const sn_joint_skin *skin = sn_skin_of(model, joint);
            if (sn_skeleton_is_under(model->skeleton, joint, leg->joints.foot))
                add_to_sole(leg, farthest_point(skin, way, ankle, INFINITY));
            else if (sn_skeleton_is_under(model->skeleton, joint, leg->joints.shin) &&
                     (is_sprawled || skin->bounds.min.y < ankle.y + 0.05f * leg->length))
                add_to_sole(leg, farthest_point(skin, way, ankle, leg->ankle_height + 0.4f * leg->length));
        }
    }
}

sn_leg sn_measure_leg(const sn_model *model, sn_leg_def joints)
{
    sn_transform hip = model->joint_rests[joints.thigh];
    sn_vec3 knee = model->joint_rests[joints.shin].position, ankle = model->joint_rests[joints.foot].position;
    sn_leg leg = {
        .joints = joints,
        .contact = -1,
        .detached = !sn_skeleton_is_under(model->skeleton, joints.foot, joints.shin),
        .length = sn_maxf(sn_vec3_distance(hip.position, knee) + sn_vec3_distance(knee, ankle), 1e-4f),
        .ankle_height = sn_maxf(ankle.y - model->bounds.min.y, 0),
    };
    int toe = sn_farthest_child(model, joints.foot);
    sn_vec3 ball = toe >= 0 ? sn_vec3_sub(model->joint_rests[toe].position, ankle) : SN_VEC3_ZERO;
    if (sn_vec3_length(sn_flat(ball)) < 0.04f * leg.length)
        ball = sn_quat_rotate(sn_facing_rotation(model), sn_v3(0, -leg.ankle_height, 0.15f * leg.length));
    leg.ball = sn_quat_unrotate(model->joint_rests[joints.foot].rotation, ball);
    leg.ball_drop = -ball.y;
    sn_vec3 shin = sn_aabb_size(sn_skin_of(model, joints.shin)->bounds);
    leg.knee_radius = 0.5f * sn_maxf(shin.x, shin.z);
    find_sole(model, &leg);
    sn_pack_sole(&leg.packed_sole, leg.sole, leg.sole_count);
    for (int i = 0; i < leg.sole_count; i++) {
        float along = sn_quat_unrotate(sn_facing_rotation(model), sn_vec3_sub(leg.sole[i]->rest, ankle)).z;
        leg.toe = sn_maxf(leg.toe, along);
        leg.heel = sn_maxf(leg.heel, -along);
    }

    sn_vec3 bend =
        sn_vec3_reject(sn_vec3_sub(knee, hip.position), sn_vec3_normalize(sn_vec3_sub(ankle, hip.position)));
    bool is_bent = !model->humanoid.found && sn_vec3_length(bend) > 0.02f * leg.length;
    leg.knee_way =
        sn_quat_unrotate(hip.rotation, is_bent ? sn_vec3_normalize(bend)
                                               : sn_quat_rotate(sn_facing_rotation(model), SN_VEC3_Z));

    int count;
    const int *reported = sn_clip_set_feet(model->clip_set, &count);
    for (int i = 0; i < count; i++)
        if (reported[i] == joints.foot || sn_skeleton_is_under(model->skeleton, reported[i], joints.thigh))
            leg.contact = i;
    return leg;
}

sn_leg sn_measure_stump(const sn_model *model, sn_leg_def joints)
{
    sn_transform hip = model->joint_rests[joints.thigh], last = model->joint_rests[joints.foot];
    const sn_joint_skin *skin = sn_skin_of(model, joints.foot);
    sn_vec3 tip = sn_v3(skin->center.x, skin->bounds.min.y, skin->center.z);
    float length = sn_vec3_distance(hip.position, last.position) + sn_vec3_distance(last.position, tip);
    return (sn_leg){
        .joints = joints,
        .contact = -1,
        .is_stump = true,
        .tip = sn_transform_unpoint(last, tip),
        .length = sn_maxf(length, sn_aabb_size(skin->bounds).y),
        .knee_way = sn_quat_unrotate(hip.rotation, sn_quat_rotate(sn_facing_rotation(model), SN_VEC3_Z)),
    };
}

// The shortest rotation between two vectors of equal length, whose square is given.
static sn_quat turn_between(sn_vec3 from, sn_vec3 to, float length_squared)
{
    float w = length_squared + sn_vec3_dot(from, to);
    if (w < 0.1f * length_squared)
        return sn_quat_between(from, to);
    sn_vec3 axis = sn_vec3_cross(from, to);
    float scale = 1 / sqrtf(w * w + sn_vec3_length_squared(axis));
    return (sn_quat){scale * axis.x, scale * axis.y, scale * axis.z, scale * w};
}

// It starts from the pose's own knee, so a leg whose ankle is already there is not touched. The foot may hang
// from anywhere in the skeleton, which the general two-bone solver does not allow.
void sn_bend_leg(const sn_leg *leg, sn_pose *pose, sn_vec3 target, sn_quat turn)
{
    const sn_leg_def *joints = &leg->joints;
    sn_vec3 hip = sn_pose_position(pose, joints->thigh);
    if (joints->thigh == joints->shin) { // with no knee, it slides into the body
        sn_pose_set_position(pose, joints->thigh,
                             sn_vec3_add(hip, sn_vec3_sub(target, sn_leg_end(leg, pose))));
        return;
    }
    sn_vec3 thigh = sn_vec3_sub(sn_pose_position(pose, joints->shin), hip);
    sn_vec3 span = sn_vec3_sub(sn_leg_end(leg, pose), hip), shin = sn_vec3_sub(span, thigh);
    float upper = sn_vec3_length(thigh), lower = sn_vec3_length(shin);
    sn_vec3 wanted = sn_vec3_sub(target, hip);
    if (sn_minf(upper, lower) < 1e-3f * leg->length || sn_vec3_length(wanted) < 1e-3f * leg->length)
        return;
    float distance = sn_clampf(sn_vec3_length(wanted), fabsf(upper - lower) + 0.05f * sn_minf(upper, lower),
                               upper + lower);
    sn_vec3 old_way = sn_vec3_normalize_or(span, SN_VEC3_Y), way = sn_vec3_normalize(wanted);

    // Near full extension the pose does not show which way the knee points, so the rest pose's direction is
    // mixed in.
    sn_vec3 bend = sn_vec3_reject(thigh, old_way);
    float doubt = sn_maxf(0.04f * leg->length - sn_vec3_length(bend), 0);
    if (doubt > 0)
        bend = sn_vec3_add_scaled(bend, sn_quat_rotate(sn_pose_rotation(pose, joints->thigh), leg->knee_way),
                                  2 * doubt);
    sn_quat swing = turn_between(old_way, way, 1);
    bend = sn_vec3_normalize_or(sn_vec3_reject(sn_quat_rotate(swing, bend), way), sn_vec3_perpendicular(way));
    float along = (upper * upper - lower * lower + distance * distance) / (2 * distance);
    sn_vec3 new_thigh =
        sn_vec3_add_scaled(sn_vec3_scale(way, along), bend, sqrtf(sn_maxf(upper * upper - along * along, 0)));
    sn_vec3 new_shin = sn_vec3_sub(sn_vec3_scale(way, distance), new_thigh);

    // Model space is not updated in between, so each rotation is expressed as if the joints above had not
    // turned.
    sn_quat hip_turn =
        sn_quat_mul(turn_between(sn_quat_rotate(swing, thigh), new_thigh, upper * upper), swing);
    sn_quat knee_turn = turn_between(shin, sn_quat_unrotate(hip_turn, new_shin), lower * lower);
    sn_pose_turn_local(pose, joints->thigh, hip_turn);
    sn_pose_turn_local(pose, joints->shin, knee_turn);
    if (leg->is_stump)
        return;
    if (leg->detached) {
        sn_pose_update_subtree(pose, joints->thigh);
        sn_pose_set_position(pose, joints->foot, sn_vec3_add_scaled(hip, way, distance));
    } else {
        turn = sn_quat_relative(sn_quat_mul(hip_turn, knee_turn), turn);
    }
    sn_pose_turn_local(pose, joints->foot, turn);
}
