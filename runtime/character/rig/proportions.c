#include "character/rig/proportions.h"
#include <sinew/animation/skeleton.h>

static const float FLOOR_BAND = 0.15f; // of the height: a leg ends within this of the lowest point
static const float MIN_LEG = 0.2f;     // of the height

float sn_model_height(const sn_model *model)
{
    sn_aabb bounds = model->bounds;
    // Some skeletons have their hips at the origin, and reach below it. One that floats above it is measured
    // from the origin.
    float height = bounds.max.y - sn_minf(bounds.min.y, 0);
    float largest = sn_vec3_largest(sn_aabb_size(bounds));
    if (!(largest > 1e-3f) && !(height > 1e-3f))
        return 1.8f; // a lone joint has no size of its own
    return sn_maxf(height, 0.1f * largest);
}

sn_quat sn_facing_rotation(const sn_model *model)
{
    const sn_humanoid *body = &model->humanoid;
    if (!body->found)
        return SN_QUAT_IDENTITY;
    sn_vec3 left = sn_vec3_sub(model->joint_rests[body->legs[SN_LEFT].thigh].position,
                               model->joint_rests[body->legs[SN_RIGHT].thigh].position);
    float quarters = roundf(sn_atan2f(-left.z, left.x) / (SN_PI / 2));
    return sn_quat_axis_angle(SN_VEC3_Y, quarters * SN_PI / 2);
}

int sn_farthest_child(const sn_model *model, int joint)
{
    int farthest = -1;
    float longest = 0;
    for (int child = joint + 1; child < model->joint_count; child++) {
        float length =
            sn_vec3_distance(model->joint_rests[child].position, model->joint_rests[joint].position);
        if (sn_skeleton_parent(model->skeleton, child) == joint && length > longest) {
            farthest = child;
            longest = length;
        }
    }
    return farthest;
}

static int humanoid_legs(const sn_model *model, sn_leg_def *legs)
{
    for (int side = 0; side < 2; side++) {
        const sn_humanoid_leg *leg = &model->humanoid.legs[side];
        legs[side] = (sn_leg_def){leg->thigh, leg->shin,
                                  leg->foot >= 0 ? leg->foot : sn_farthest_child(model, leg->shin)};
        if (legs[side].foot < 0)
            return 0;
    }
    return 2;
}

static float lowest_under(const sn_model *model, int joint)
{
    int count;
    const int *joints = sn_skeleton_subtree(model->skeleton, joint, &count);
    float lowest = INFINITY;
    for (int i = 0; i < count; i++)
        lowest = sn_minf(lowest, model->joint_rests[joints[i]].position.y);
    return lowest;
}

// The only child from which the floor is reached; -1 if there is none or more than one.
static int way_to_floor(const sn_model *model, int joint, float floor)
{
    int way = -1;
    for (int child = joint + 1; child < model->joint_count; child++) {
        if (sn_skeleton_parent(model->skeleton, child) != joint || lowest_under(model, child) > floor)
            continue;
        if (way >= 0)
            return -1;
        way = child;
    }
    return way;
}

// A leg is two bones off the middle of the body, the second heading down, with the floor below them.
static bool leg_from(const sn_model *model, int thigh, float floor, float height, sn_leg_def *leg)
{
    int shin = way_to_floor(model, thigh, floor);
    int foot = shin < 0 ? -1 : way_to_floor(model, shin, floor);
    if (foot < 0)
        return false;
    sn_vec3 hip = model->joint_rests[thigh].position, knee = model->joint_rests[shin].position;
    sn_vec3 ankle = model->joint_rests[foot].position;
    float upper = sn_vec3_distance(hip, knee), lower = sn_vec3_distance(knee, ankle);
    *leg = (sn_leg_def){thigh, shin, foot};
    return fabsf(hip.x - sn_aabb_center(model->bounds).x) > 0.02f * height &&
           upper + lower > MIN_LEG * height && upper > 0.4f * lower && knee.y - ankle.y > 0.3f * lower &&
           hip.y > ankle.y;
}

int sn_find_legs(const sn_model *model, sn_leg_def *legs)
{
    if (model->humanoid.found)
        return humanoid_legs(model, legs);
    float height = sn_model_height(model);
    float floor = model->bounds.min.y + FLOOR_BAND * height;
    int count = 0;
    for (int joint = 0; joint < model->joint_count && count < SN_MAX_LEGS; joint++) {
        bool taken = false;
        for (int i = 0; i < count; i++)
            taken |= sn_skeleton_is_under(model->skeleton, joint, legs[i].thigh);
        if (!taken && leg_from(model, joint, floor, height, &legs[count]))
            count++;
    }
    return count >= 2 ? count : 0;
}
