// Finds the hips and feet of a rig that was not told them, from the names that riggers use.
#include "animation/clip_set.h"
#include "animation/joint_name.h"
#include "animation/skeleton.h"

#include <string.h>

// Whether a joint of the body, and not a control or a tip, has either word in its name.
static bool is_called(const sn_skeleton *skeleton, int joint, const char *word, const char *other)
{
    sn_joint_name name = sn_joint_name_parse(skeleton->names[joint]);
    return !name.is_helper && !name.is_tip && (strstr(name.key, word) || strstr(name.key, other));
}

// Of two joints of one leg that are both called a foot, the lower touches the ground.
static void add_foot(sn_body_plan *plan, const sn_skeleton *skeleton, int joint)
{
    for (int i = 0; i < plan->foot_count; i++) {
        if (sn_skeleton_is_under(skeleton, joint, plan->feet[i])) {
            plan->feet[i] = joint;
            return;
        }
    }
    if (plan->foot_count < SN_MAX_FEET)
        plan->feet[plan->foot_count++] = joint;
}

static void find_feet(sn_body_plan *plan, const sn_skeleton *skeleton)
{
    for (int joint = 0; joint < skeleton->joint_count; joint++)
        if (is_called(skeleton, joint, "foot", "ankle"))
            add_foot(plan, skeleton, joint);
    // A character faces +Z, so its left is +X.
    for (int i = 1; i < plan->foot_count; i++) {
        int foot = plan->feet[i];
        if (skeleton->rest_model[foot].position.x > skeleton->rest_model[plan->feet[0]].position.x) {
            plan->feet[i] = plan->feet[0];
            plan->feet[0] = foot;
        }
    }
}

static bool carries_feet(const sn_body_plan *plan, const sn_skeleton *skeleton, int joint)
{
    for (int i = 0; i < plan->foot_count; i++)
        if (!sn_skeleton_is_under(skeleton, plan->feet[i], joint))
            return false;
    return true;
}

static int find_hips(const sn_body_plan *plan, const sn_skeleton *skeleton)
{
    for (int joint = 0; joint < skeleton->joint_count; joint++)
        if (is_called(skeleton, joint, "hips", "pelvis"))
            return joint;
    if (plan->foot_count < 2)
        return SN_NO_JOINT;
    int joint = plan->feet[0];
    while (joint != SN_NO_JOINT && !carries_feet(plan, skeleton, joint))
        joint = skeleton->parents[joint];
    return joint;
}

// Without hips, only the top of the skeleton may carry root motion: anything lower could be an arm or a door.
static int find_root(const sn_skeleton *skeleton)
{
    for (int joint = 0; joint < skeleton->joint_count; joint++)
        if (strstr(sn_joint_name_parse(skeleton->names[joint]).key, "root") &&
            skeleton->subtree_size[joint] * 2 >= skeleton->joint_count)
            return joint;
    return skeleton->root_count == 1 ? 0 : SN_NO_JOINT;
}

static float find_size(const sn_body_plan *plan, const sn_skeleton *skeleton)
{
    if (plan->hips == SN_NO_JOINT)
        return 1;
    float ground = plan->foot_count > 0 ? sn_minf(skeleton->rest_model[plan->feet[0]].position.y, 0) : 0;
    float height = skeleton->rest_model[plan->hips].position.y - ground;
    return height > 1e-3f ? height : 1;
}

sn_body_plan sn_find_body_plan(const sn_clip_set_def *def)
{
    sn_body_plan plan = {.hips = def->hips, .foot_count = def->foot_count};
    for (int i = 0; i < def->foot_count; i++)
        plan.feet[i] = def->feet[i];
    if (plan.foot_count == 0)
        find_feet(&plan, def->skeleton);
    if (plan.hips == SN_NO_JOINT)
        plan.hips = find_hips(&plan, def->skeleton);
    plan.trunk = plan.hips != SN_NO_JOINT ? plan.hips : find_root(def->skeleton);
    plan.size = find_size(&plan, def->skeleton);
    return plan;
}
