#include "character/pose/ik_goal.h"
#include "character/common/poses.h"
#include "character/rig/proportions.h"
#include "character/rig/roles.h"
#include <string.h>

enum { MAX_ITERATIONS = 1000 };

sn_goal_def sn_default_goal_def(void)
{
    return (sn_goal_def){.root = -1,
                         .tip = -1,
                         .weight = 1,
                         .rotation = SN_QUAT_IDENTITY,
                         .leader = {.joint = -1},
                         .max_bend = sn_default_two_bone_ik().max_bend,
                         .iterations = sn_default_chain_ik().iterations,
                         .max_angle = sn_default_look_at_ik().max_angle};
}

// Of the joints between root and tip, the one that splits the limb most evenly: the others only twist.
static int find_middle(const sn_model *model, int root, int tip)
{
    int middle = -1;
    float best = -1;
    for (int joint = sn_skeleton_parent(model->skeleton, tip); joint != root && joint >= 0;
         joint = sn_skeleton_parent(model->skeleton, joint)) {
        sn_vec3 position = model->joint_rests[joint].position;
        float shorter = sn_minf(sn_vec3_distance(position, model->joint_rests[root].position),
                                sn_vec3_distance(position, model->joint_rests[tip].position));
        if (shorter > best) {
            best = shorter;
            middle = joint;
        }
    }
    return middle;
}

// Knees bend forwards, and elbows backwards.
static sn_vec3 find_bend_hint(const sn_model *model, int middle)
{
    if (middle < 0)
        return SN_VEC3_ZERO;
    sn_limb_role role = sn_joint_role(model, middle);
    float way = role == SN_ROLE_SHIN ? 1 : (role == SN_ROLE_FOREARM ? -1 : 0);
    return sn_quat_rotate(sn_facing_rotation(model), sn_v3(0, 0, way));
}

static bool resolve_chain(const sn_model *model, sn_goal_def *def, sn_error *error)
{
    const sn_skeleton *skeleton = model->skeleton;
    if (!sn_check_joint(model, def->tip, "tip", error))
        return false;
    const char *tip = sn_skeleton_joint_name(skeleton, def->tip);
    if (def->root == -1) {
        def->root = def->tip;
        for (int i = 0;
             i < 2 && def->type == SN_GOAL_TWO_BONE && sn_skeleton_parent(skeleton, def->root) >= 0; i++)
            def->root = sn_skeleton_parent(skeleton, def->root);
    }
    if (!sn_check_joint(model, def->root, "root", error))
        return false;
    const char *root = sn_skeleton_joint_name(skeleton, def->root);
    if (!sn_skeleton_is_under(skeleton, def->tip, def->root))
        return sn_fail(error, "the tip \"%s\" is not below the root \"%s\"", tip, root);
    int bones = 0, least = def->type == SN_GOAL_TWO_BONE ? 2 : def->type != SN_GOAL_LOOK_AT;
    for (int joint = def->tip; joint != def->root; joint = sn_skeleton_parent(skeleton, joint))
        bones++;
    if (bones < least || bones >= SN_MAX_CHAIN_JOINTS)
        return sn_fail(
            error,
            "this type of IK needs from %d to %d bones between root and tip, and \"%s\" to \"%s\" has %d",
            least, SN_MAX_CHAIN_JOINTS - 1, root, tip, bones);
    return true;
}

static bool check_limit(const sn_model *model, const sn_ik_limit *limit, sn_error *error)
{
    if (!sn_check_joint(model, limit->joint, "a limit's joint", error))
        return false;
    bool is_valid = limit->is_hinge
                        ? fabsf(sn_vec3_length(limit->axis) - 1) < 1e-3f && limit->low <= limit->high
                        : limit->swing >= 0;
    return is_valid ||
           sn_fail(error, "the limit of \"%s\" needs a swing, or a unit axis with a low and a high angle",
                   sn_skeleton_joint_name(model->skeleton, limit->joint));
}

bool sn_resolve_goal(const sn_model *model, sn_goal_def *def, sn_error *error)
{
    const float farthest = 1e6f;
    if (def->type < SN_GOAL_TWO_BONE || def->type > SN_GOAL_LOOK_AT)
        return sn_fail(error, "there is no such type of IK");
    if (!(sn_vec3_length(def->target) < farthest && sn_vec3_length(def->pole) < farthest &&
          sn_vec3_length(def->forward) < farthest))
        return sn_fail(error, "target, pole and forward must be within %g m of the origin", farthest);
    if (!(def->weight >= 0 && def->weight <= 1))
        return sn_fail(error, "weight must be from 0 to 1, not %g", def->weight);
    if (def->iterations < 1 || def->iterations > MAX_ITERATIONS)
        return sn_fail(error, "iterations must be from 1 to %d", MAX_ITERATIONS);
    if (!(def->softness >= 0 && def->min_bend >= 0 && def->min_bend <= def->max_bend))
        return sn_fail(error, "softness and min_bend must not be negative, nor min_bend more than max_bend");
    if (!(def->max_angle >= 0))
        return sn_fail(error, "max_angle must not be negative");
    if (def->has_rotation && def->type == SN_GOAL_LOOK_AT)
        return sn_fail(error, "a look-at turns its tip by itself, and cannot have a rotation");
    if (def->has_rotation && !(fabsf(sn_quat_dot(def->rotation, def->rotation) - 1) < 0.01f))
        return sn_fail(error, "rotation must be a unit quaternion");
    if (!(sn_vec3_length(def->leader.offset) < farthest))
        return sn_fail(error, "the target's offset must be within %g m", farthest);
    if (def->limit_count < 0 || def->limit_count > SN_MAX_CHAIN_JOINTS)
        return sn_fail(error, "there can be at most %d limits", SN_MAX_CHAIN_JOINTS);
    for (int i = 0; i < def->limit_count; i++)
        if (!check_limit(model, &def->limits[i], error))
            return false;
    return resolve_chain(model, def, error);
}

void sn_define_goal(sn_goal *goal, sn_heap *heap, const sn_model *model, const sn_goal_def *def)
{
    const sn_ik_limit *old_limits = goal->def.limits;
    goal->def = *def;
    goal->middle = find_middle(model, def->root, def->tip);
    goal->bend_hint = find_bend_hint(model, goal->middle);
    if (def->limits == old_limits)
        return;
    goal->def.limits = NULL;
    if (def->limit_count > 0)
        goal->def.limits = memcpy(SN_HEAP_NEW(heap, sn_ik_limit, def->limit_count), def->limits,
                                  (size_t)def->limit_count * sizeof(sn_ik_limit));
    sn_heap_free(heap, (void *)old_limits);
}

static float solve_two_bones(sn_figure *figure, const sn_goal *goal)
{
    const sn_goal_def *def = &goal->def;
    sn_two_bone_ik ik = sn_default_two_bone_ik();
    ik.root = def->root;
    ik.middle = goal->middle;
    ik.tip = def->tip;
    ik.target = sn_world_to_model(figure, def->target);
    ik.has_pole = def->has_pole;
    ik.pole = sn_world_to_model(figure, def->pole);
    ik.softness = def->softness;
    ik.min_bend = def->min_bend;
    ik.max_bend = def->max_bend;
    ik.weight = def->weight;
    ik.bend_hint = goal->bend_hint;
    return sn_solve_two_bone_ik(&ik, &figure->pose);
}

static float solve_chain(sn_figure *figure, const sn_goal_def *def)
{
    sn_chain_ik ik = sn_default_chain_ik();
    ik.root = def->root;
    ik.tip = def->tip;
    ik.target = sn_world_to_model(figure, def->target);
    ik.has_pole = def->has_pole;
    ik.pole = sn_world_to_model(figure, def->pole);
    ik.limits = def->limits;
    ik.limit_count = def->limit_count;
    ik.iterations = def->iterations;
    ik.tolerance /= sn_maxf(figure->scale, 1);
    ik.weight = def->weight;
    return def->type == SN_GOAL_FABRIK ? sn_solve_fabrik(&ik, &figure->pose)
                                       : sn_solve_ccd(&ik, &figure->pose);
}

static float solve_look_at(sn_figure *figure, sn_goal *goal, float dt, bool again)
{
    const sn_goal_def *def = &goal->def;
    if (again)
        goal->look = goal->look_before;
    goal->look_before = goal->look;
    sn_look_at_ik ik = sn_default_look_at_ik();
    ik.root = def->root;
    ik.tip = def->tip;
    ik.target = sn_world_to_model(figure, def->target);
    ik.forward = sn_vec3_normalize(def->forward);
    ik.max_angle = def->max_angle;
    ik.limits = def->limits;
    ik.limit_count = def->limit_count;
    ik.weight = def->weight;
    ik.memory = &goal->look;
    ik.dt = dt;
    return sn_solve_look_at(&ik, &figure->pose);
}

static void turn_tip(sn_figure *figure, const sn_goal *goal)
{
    const sn_goal_def *def = &goal->def;
    sn_quat rotation = sn_quat_normalize(
        sn_quat_relative(figure->transform.rotation, sn_quat_mul(goal->leader_rotation, def->rotation)));
    if (def->weight < 1)
        rotation = sn_quat_slerp(sn_pose_rotation(&figure->pose, def->tip), rotation, def->weight);
    sn_pose_place_joint(&figure->pose, def->tip, NULL, rotation);
    sn_pose_update_subtree(&figure->pose, def->tip);
}

void sn_solve_goal(sn_goal *goal, sn_figure *figure, float dt, bool again)
{
    if (goal->def.type == SN_GOAL_LOOK_AT)
        goal->miss = solve_look_at(figure, goal, dt, again);
    else if (goal->def.type == SN_GOAL_TWO_BONE)
        goal->miss = figure->scale * solve_two_bones(figure, goal);
    else
        goal->miss = figure->scale * solve_chain(figure, &goal->def);
    if (goal->def.has_rotation && goal->def.weight > 0)
        turn_tip(figure, goal);
}
