#include "model/legs.h"

#include "animation/joint_name.h"
#include "model/outline.h"

// Of the model's height.
static const float FLOOR_BAND = 0.15f; // a leg ends within this of the lowest point
static const float MIN_LEG = 0.15f;
static const float OFF_MIDDLE = 0.02f;

// Of the height of a leg's highest joint.
static const float ANKLE_LEVEL = 0.22f;

typedef struct leg_search {
    const sn_model *model;
    float height;
    bool reaches_floor[SN_MAX_JOINTS]; // it, or something below it
    int ways[SN_MAX_JOINTS];           // how many of its children do
    int way[SN_MAX_JOINTS];            // one of those
} leg_search;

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

static int humanoid_legs(const sn_model *model, sn_model_leg *legs)
{
    for (int side = 0; side < 2; side++) {
        const sn_humanoid_leg *leg = &model->humanoid.legs[side];
        legs[side] = (sn_model_leg){leg->thigh, leg->shin,
                                    leg->foot >= 0 ? leg->foot : sn_farthest_child(model, leg->shin)};
        if (legs[side].foot < 0)
            return 0;
    }
    return 2;
}

static sn_vec3 place_of(const leg_search *search, int joint)
{
    return search->model->joint_rests[joint].position;
}

static float height_of(const leg_search *search, int joint)
{
    return place_of(search, joint).y - search->model->bounds.min.y;
}

static bool is_off_middle(const leg_search *search, int joint)
{
    return fabsf(place_of(search, joint).x - sn_aabb_center(search->model->bounds).x) >
           OFF_MIDDLE * search->height;
}

// A joint with no skin of its own counts only as the end of a bone that has some: pole targets do not.
static void find_ways(leg_search *search)
{
    const sn_model *model = search->model;
    for (int joint = model->joint_count - 1; joint >= 0; joint--) {
        const sn_joint_skin *skin = sn_skin_of(model, joint);
        int parent = sn_skeleton_parent(model->skeleton, joint);
        float lowest = skin->area > 0 ? skin->bounds.min.y - model->bounds.min.y : INFINITY;
        if (skin->area > 0 || model->mesh_count == 0 || (parent >= 0 && sn_skin_of(model, parent)->area > 0))
            lowest = sn_minf(lowest, height_of(search, joint));
        search->reaches_floor[joint] = search->ways[joint] > 0 || lowest < FLOOR_BAND * search->height;
        if (search->reaches_floor[joint] && parent >= 0) {
            search->ways[parent]++;
            search->way[parent] = joint;
        }
    }
}

// Whether all that hangs from a fork is short beside the chain that leads to it, as toes are.
static bool has_toes(const leg_search *search, int top, int fork)
{
    int count;
    const int *below = sn_skeleton_subtree(search->model->skeleton, fork, &count);
    float chain = sn_vec3_distance(place_of(search, top), place_of(search, fork));
    for (int i = 0; i < count; i++)
        if (search->reaches_floor[below[i]] &&
            sn_vec3_distance(place_of(search, below[i]), place_of(search, fork)) > 0.5f * chain)
            return false;
    return true;
}

// The end of the chain from `top`: the first joint that is down at the ankle, or else the last. -1 if the
// chain forks higher up, as a trunk does, or is a tail.
static int find_foot(const leg_search *search, int top)
{
    float highest = 0;
    for (int joint = top;; joint = search->way[joint]) {
        sn_joint_name name = sn_joint_name_parse(sn_skeleton_joint_name(search->model->skeleton, joint));
        if (sn_joint_name_is(&name, "tail"))
            return -1;
        highest = sn_maxf(highest, height_of(search, joint));
        bool is_third = joint != top && joint != search->way[top];
        if (search->ways[joint] == 0 || (is_third && height_of(search, joint) < ANKLE_LEVEL * highest))
            return joint;
        if (search->ways[joint] > 1)
            return is_third && (height_of(search, joint) < 2 * ANKLE_LEVEL * highest ||
                                has_toes(search, top, joint))
                       ? joint
                       : -1;
    }
}

// Of a leg's many joints, two bend it: those that give it the clearest knee, and so the most reach.
static bool leg_from(const leg_search *search, int top, sn_model_leg *leg)
{
    int foot = find_foot(search, top);
    if (foot < 0 || !is_off_middle(search, foot))
        return false;
    float best = 0;
    for (int thigh = top; thigh != foot; thigh = search->way[thigh]) {
        sn_vec3 span = sn_vec3_sub(place_of(search, foot), place_of(search, thigh));
        for (int shin = search->way[thigh]; shin != foot; shin = search->way[shin]) {
            sn_vec3 bone = sn_vec3_sub(place_of(search, shin), place_of(search, thigh));
            float upper = sn_vec3_length(bone), lower = sn_vec3_distance(bone, span);
            float score =
                sn_vec3_length(sn_vec3_reject(bone, sn_vec3_normalize(span))) + sn_minf(upper, lower);
            if (score > best && is_off_middle(search, thigh) && upper + lower > MIN_LEG * search->height) {
                best = score;
                *leg = (sn_model_leg){thigh, shin, foot};
            }
        }
    }
    return best > 0;
}

int sn_model_legs(const sn_model *model, sn_model_leg legs[SN_MAX_MODEL_LEGS])
{
    if (model->humanoid.found)
        return humanoid_legs(model, legs);
    leg_search search = {model, sn_aabb_size(model->bounds).y};
    find_ways(&search);
    int count = 0;
    for (int joint = 0; joint < model->joint_count && count < SN_MAX_MODEL_LEGS; joint++) {
        int parent = sn_skeleton_parent(model->skeleton, joint);
        bool is_top = search.reaches_floor[joint] && (parent < 0 || search.ways[parent] > 1);
        for (int i = 0; i < count; i++)
            is_top &= !sn_skeleton_is_under(model->skeleton, joint, legs[i].thigh);
        count += is_top && leg_from(&search, joint, &legs[count]);
    }
    return count >= 2 ? count : 0;
}

int sn_model_stumps(const sn_model *model, sn_model_leg stumps[SN_MAX_MODEL_LEGS])
{
    int count = 0;
    if (model->humanoid.found) {
        for (const sn_humanoid_leg *leg = model->humanoid.legs; leg < model->humanoid.legs + 2; leg++)
            if (sn_skin_of(model, leg->shin)->area > 0)
                stumps[count++] = (sn_model_leg){leg->thigh, leg->shin, leg->shin};
        return count == 2 ? count : 0;
    }
    leg_search search = {model, sn_aabb_size(model->bounds).y};
    find_ways(&search);
    for (int joint = 0; joint < model->joint_count && count < SN_MAX_MODEL_LEGS; joint++) {
        const sn_joint_skin *skin = sn_skin_of(model, joint);
        int parent = sn_skeleton_parent(model->skeleton, joint);
        if (parent < 0 || skin->area == 0 || sn_skin_area_under(model, joint) > skin->area ||
            skin->bounds.min.y > model->bounds.min.y + 0.5f * FLOOR_BAND * search.height ||
            !is_off_middle(&search, joint))
            continue;
        bool has_knee = search.ways[parent] == 1 && is_off_middle(&search, parent);
        stumps[count++] = (sn_model_leg){has_knee ? parent : joint, joint, joint};
    }
    return count >= 2 ? count : 0;
}
