// A few points of the skin, those that reach farthest down, are tested against the ground. An arm bends as a
// leg does, and lifts its hand without turning it. A knee is lifted by the hips.
#include "character/pose/skin_clearance.h"
#include "character/common/upright.h"
#include "character/rig/proportions.h"

enum { WAYS = 5 };

// Of the character's height.
static const float LOW_SKIN = 0.15f; // higher skin is taken to be clear of any ground that it walks on
static const float GIVE = 0.004f, LOOK_AHEAD = 0.1f;
static const float RISE_SPEED = 1, FALL_SPEED = 0.25f; // a second, of the hips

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

// The skin of some joints that reaches farthest down, from down and back to down and forwards, in the world.
static void find_extremes(const sn_planting *work, const int *joints, int count, sn_vec3 points[WAYS])
{
    const sn_figure *figure = work->figure;
    sn_vec3 ways[WAYS];
    for (int way = 0; way < WAYS; way++) {
        ways[way] =
            sn_vec3_add_scaled(sn_v3(0, -1, 0), work->feet->forward, 0.6f * ((float)way - 0.5f * (WAYS - 1)));
        points[way] = sn_pose_position(&figure->pose, joints[0]);
    }
    for (int i = 0; i < count; i++) {
        const sn_joint_skin *skin = sn_skin_of(figure->model, joints[i]);
        for (int k = 0; k < skin->point_count; k++) {
            sn_vec3 point = sn_posed_point(&skin->points[k], &figure->pose);
            for (int way = 0; way < WAYS; way++)
                if (sn_vec3_dot(sn_vec3_sub(point, points[way]), ways[way]) > 0)
                    points[way] = point;
        }
    }
    for (int way = 0; way < WAYS; way++)
        points[way] = sn_model_to_world(figure, points[way]);
}

// How far the deepest point, moved by `offset`, is under the ground. Negative if all are above it.
static float depth_of(const sn_planting *work, const sn_vec3 points[WAYS], sn_vec3 offset)
{
    float height = work->figure->height, depth = -height;
    for (int i = 0; i < WAYS; i++) {
        sn_footing ground;
        if (sn_probe_ground(work, sn_vec3_add(points[i], offset), SN_FOOT_PROBE * SN_SHORT_LEG * height,
                            &ground))
            depth = sn_maxf(depth, ground.point.y - points[i].y - GIVE * height);
    }
    return depth;
}

static bool is_low(const sn_figure *figure, int joint, float radius)
{
    return (sn_pose_position(&figure->pose, joint).y - radius) * figure->scale < LOW_SKIN * figure->height;
}

void sn_clear_hand(const sn_planting *work, sn_hand *hand, float weight)
{
    sn_figure *figure = work->figure;
    const sn_leg_def *arm = &hand->arm.joints;
    float needed = 0, wanted = 0;
    if (is_low(figure, arm->foot, hand->radius)) {
        int count;
        const int *joints = sn_skeleton_subtree(figure->model->skeleton, arm->shin, &count);
        sn_vec3 points[WAYS];
        find_extremes(work, joints, count, points);
        needed = depth_of(work, points, SN_VEC3_ZERO);
        wanted =
            sn_maxf(depth_of(work, points, sn_vec3_scale(work->heading, LOOK_AHEAD * figure->height)), 0);
    }
    float eased =
        sn_lerpf(wanted, hand->lift, sn_decay(work->dt, wanted > hand->lift ? RISE_TIME : FALL_TIME));
    hand->lift = sn_maxf(needed, eased > 0.1f * GIVE * figure->height ? eased : 0);
    if (hand->lift == 0)
        return;
    sn_vec3 wrist = sn_model_to_world(figure, sn_pose_position(&figure->pose, arm->foot));
    sn_bend_leg(&hand->arm, &figure->pose, sn_world_to_model(figure, sn_raised(wrist, weight * hand->lift)),
                SN_QUAT_IDENTITY);
    sn_pose_update_subtree(&figure->pose, arm->thigh);
}

void sn_clear_knees(const sn_planting *work)
{
    sn_feet *feet = work->feet;
    float most = work->figure->height * work->dt, rise = -FALL_SPEED * most;
    sn_vec3 ahead = sn_vec3_scale(work->velocity, RISE_TIME * sn_tempo(work->figure));
    for (const sn_foot *foot = feet->items; foot < feet->items + feet->count; foot++) {
        if (!is_low(work->figure, foot->leg.joints.shin, foot->leg.knee_radius))
            continue;
        sn_vec3 points[WAYS];
        find_extremes(work, (const int[]){foot->leg.joints.shin, foot->leg.joints.thigh}, 2, points);
        rise = sn_maxf(rise, sn_maxf(depth_of(work, points, SN_VEC3_ZERO), depth_of(work, points, ahead)));
    }
    feet->knee_lift = sn_clampf(feet->knee_lift + sn_minf(rise, RISE_SPEED * most), 0,
                                0.5f * sn_leg_length(work, &feet->items[0]));
}
