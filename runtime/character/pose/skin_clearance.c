// An arm bends as a leg does, and lifts its hand without turning it.
#include "character/pose/skin_clearance.h"
#include "character/common/upright.h"
#include "character/pose/skin_gap.h"
#include "character/rig/proportions.h"

// Of the character's height.
static const float LOW_SKIN = 0.15f; // higher skin is taken to be clear of any ground that it walks on
static const float GIVE = 0.004f, LOOK_AHEAD = 0.1f;

static const float RISE_TIME = 0.04f, FALL_TIME = 0.1f; // seconds, for a person

bool sn_measure_arm(const sn_model *model, int side, sn_hand *hand)
{
    const sn_humanoid_arm *arm = &model->humanoid.arms[side];
    if (arm->hand < 0 || sn_skin_area_under(model, arm->forearm) == 0)
        return false;
    sn_transform shoulder = model->joint_rests[arm->upper_arm];
    sn_vec3 elbow = model->joint_rests[arm->forearm].position, wrist = model->joint_rests[arm->hand].position;
    sn_vec3 back = sn_quat_rotate(sn_facing_rotation(model), sn_v3(0, 0, -1));
    *hand = (sn_hand){
        .arm = {.joints = {arm->upper_arm, arm->forearm, arm->hand},
                .length = sn_vec3_distance(shoulder.position, elbow) + sn_vec3_distance(elbow, wrist),
                .knee_way = sn_quat_unrotate(shoulder.rotation, back)}};
    int count;
    const int *joints = sn_skeleton_subtree(model->skeleton, arm->forearm, &count);
    for (int i = 0; i < count; i++) {
        const sn_joint_skin *skin = sn_skin_of(model, joints[i]);
        for (int k = 0; k < skin->point_count; k++)
            hand->radius = sn_maxf(hand->radius, sn_vec3_distance(skin->points[k].rest, wrist));
    }
    return true;
}

// How far the skin of some joints, moved by `offset`, is too deep in the ground.
static float depth_of(const sn_planting *work, const int *joints, int count, sn_vec3 offset)
{
    return -sn_joints_gap(work, joints, count, offset, 0).gap - GIVE * work->figure->height;
}

static bool is_low(const sn_figure *figure, int joint, float radius)
{
    return (sn_pose_position(&figure->pose, joint).y - radius) * figure->scale < LOW_SKIN * figure->height;
}

static void raise_hand(const sn_planting *work, const sn_hand *hand, float rise)
{
    sn_figure *figure = work->figure;
    sn_vec3 wrist = sn_model_to_world(figure, sn_pose_position(&figure->pose, hand->arm.joints.foot));
    sn_bend_leg(&hand->arm, &figure->pose, sn_world_to_model(figure, sn_raised(wrist, rise)),
                SN_QUAT_IDENTITY);
    sn_pose_update_subtree(&figure->pose, hand->arm.joints.thigh);
}

void sn_clear_hand(const sn_planting *work, sn_hand *hand, float weight)
{
    const sn_figure *figure = work->figure;
    bool is_near = is_low(figure, hand->arm.joints.foot, hand->radius);
    if (!is_near && hand->lift == 0)
        return;
    int count;
    const int *joints = sn_skeleton_subtree(figure->model->skeleton, hand->arm.joints.shin, &count);
    sn_vec3 ahead = sn_vec3_scale(work->heading, LOOK_AHEAD * figure->height);
    float needed = is_near ? depth_of(work, joints, count, SN_VEC3_ZERO) : 0;
    float wanted = is_near ? sn_maxf(depth_of(work, joints, count, ahead), 0) : 0;
    float eased =
        sn_lerpf(wanted, hand->lift, sn_decay(work->dt, wanted > hand->lift ? RISE_TIME : FALL_TIME));
    hand->lift = sn_maxf(needed, eased > 0.1f * GIVE * figure->height ? eased : 0);
    if (hand->lift == 0)
        return;
    raise_hand(work, hand, weight * hand->lift);
    // Bending turns the skin that is on the forearm.
    float left = weight == 1 && needed > 0 ? depth_of(work, joints, count, SN_VEC3_ZERO) : 0;
    if (left > 0)
        raise_hand(work, hand, left);
}

// What has only grazed a riser is not as deep as the step is high.
static float shortest_depth(const sn_planting *work, sn_skin_gap skin)
{
    float out = skin.gap < 0 ? fabsf(sn_way_out(work, skin.point, -skin.gap)) : INFINITY;
    return sn_minf(-skin.gap, out) - GIVE * work->figure->height;
}

// On even ground the plane under the foot tells more exactly.
static bool is_knee_low(const sn_planting *work, const sn_foot *foot)
{
    const sn_figure *figure = work->figure;
    if (!is_low(figure, foot->leg.joints.shin, foot->leg.knee_radius))
        return false;
    sn_vec3 knee = sn_model_to_world(figure, sn_pose_position(&figure->pose, foot->leg.joints.shin));
    float height = sn_vec3_dot(sn_vec3_sub(knee, foot->ground.point), foot->ground.normal);
    return work->feet->rough_time > 0 ||
           height - foot->leg.knee_radius * figure->scale < SN_MAX_PROP * figure->height;
}

float sn_knee_depth(const sn_planting *work, float lead)
{
    const sn_feet *feet = work->feet;
    const sn_figure *figure = work->figure;
    sn_vec3 path = sn_raised(work->velocity, feet->gradient * sn_vec3_length(work->velocity));
    sn_vec3 ahead = sn_vec3_scale(path, lead * sn_tempo(figure));
    float depth = -INFINITY;
    for (const sn_foot *foot = feet->items; foot < feet->items + feet->count; foot++) {
        const sn_leg_def *leg = &foot->leg.joints;
        if (!figure->model->humanoid.found || !is_knee_low(work, foot))
            continue;
        depth = sn_maxf(depth, shortest_depth(work, sn_joints_gap(work, &leg->thigh, 1, ahead, INFINITY)));
        sn_skin_gap shin = sn_joints_gap(work, &leg->shin, 1, ahead, INFINITY);
        sn_vec3 lowest = sn_world_to_model(figure, sn_vec3_sub(shin.point, ahead));
        // The hips do not move the top of a boot.
        if (sn_vec3_distance(lowest, sn_pose_position(&figure->pose, leg->shin)) <
            sn_vec3_distance(lowest, sn_pose_position(&figure->pose, leg->foot)))
            depth = sn_maxf(depth, shortest_depth(work, shin));
    }
    return depth;
}
