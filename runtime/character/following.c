#include "character/following.h"

#include "character/common/poses.h"
#include "character/springs.h"
#include <sinew/character/attachment.h>

// Past this many characters that each follow the next, one follows a pose that is not finished.
enum { MAX_DEPTH = 256 };

static bool same_leader(const sn_goal_leader *a, const sn_goal_leader *b)
{
    return sn_handle_equal(a->body.handle, b->body.handle) &&
           sn_handle_equal(a->character.handle, b->character.handle) && a->joint == b->joint;
}

bool sn_check_leader(const sn_cast *cast, const sn_goal_def *def, const sn_goal_def *old, sn_error *error)
{
    const sn_goal_leader *leader = &def->leader;
    if (!sn_has_leader(def) || (old && same_leader(leader, &old->leader)))
        return true;
    if (sn_handle_is_null(leader->character.handle))
        return sn_body_is_alive(cast->env.world, leader->body) ||
               sn_fail(error, "the body to follow has been destroyed");
    if (!sn_handle_is_null(leader->body.handle))
        return sn_fail(error, "a goal follows a body or a character, not both");
    const sn_character *other = sn_find_character(cast, leader->character);
    if (!other)
        return sn_fail(error, "the character to follow has been destroyed");
    return leader->joint == -1 ||
           sn_check_joint(other->def.model, leader->joint, "the joint to follow", error);
}

// What carries a goal's leader: the character itself, or the one to which the body is attached.
static sn_attachment_def carrier_of(const sn_cast *cast, const sn_goal_leader *leader)
{
    if (sn_handle_is_null(leader->body.handle))
        return (sn_attachment_def){
            .character = leader->character, .joint = leader->joint, .offset = SN_TRANSFORM_IDENTITY};
    return sn_attachment_describe(cast, sn_cast_attachment_of(cast, leader->body));
}

static void aim_at(sn_goal *goal, sn_transform leader, float scale)
{
    goal->def.target = sn_transform_point(leader, sn_vec3_scale(goal->def.leader.offset, scale));
    goal->leader_rotation = leader.rotation;
}

void sn_locate_leader(const sn_cast *cast, const sn_character *character, sn_goal *goal)
{
    const sn_goal_leader *leader = &goal->def.leader;
    goal->is_carried = false;
    if (!sn_has_leader(&goal->def)) {
        goal->leader_rotation = SN_QUAT_IDENTITY;
        return;
    }
    sn_attachment_def held = carrier_of(cast, leader);
    const sn_character *carrier = sn_find_character(cast, held.character);
    if (carrier) {
        const sn_figure *other = &carrier->figure, *own = &character->figure;
        sn_transform joint = held.joint < 0 ? other->transform : sn_world_joint(other, held.joint);
        held.offset.position = sn_vec3_scale(held.offset.position, other->scale);
        aim_at(goal, sn_transform_mul(joint, held.offset),
               sn_handle_is_null(leader->body.handle) ? other->scale : 1);
        goal->led =
            sn_transform_relative(own->transform, (sn_transform){goal->def.target, goal->leader_rotation});
        goal->is_carried = true;
    } else if (sn_body_is_alive(cast->env.world, leader->body)) {
        aim_at(goal, sn_body_transform(cast->env.world, leader->body), 1);
    }
}

void sn_configure_following(sn_cast *cast, sn_character *character)
{
    bool follows = false;
    for (int i = 0; i < character->goals.count; i++)
        follows |= sn_has_leader(&character->goals.items[i]->def);
    sn_heap_free(cast->env.heap, character->unsolved);
    character->unsolved =
        follows ? sn_heap_alloc(cast->env.heap, sn_pose_size(character->def.model->skeleton, false)) : NULL;
}

// Other characters are being posed meanwhile, so what they carry is taken to keep its place beside this one.
static void estimate_leader(const sn_cast *cast, const sn_figure *figure, sn_goal *goal)
{
    const sn_goal_leader *leader = &goal->def.leader;
    bool has_body = sn_body_is_alive(cast->env.world, leader->body);
    if (goal->is_carried && (has_body || sn_find_character(cast, leader->character))) {
        sn_transform led = sn_transform_mul(figure->transform, goal->led);
        goal->def.target = led.position;
        goal->leader_rotation = led.rotation;
    } else if (has_body) {
        aim_at(goal, sn_body_predict(cast->env.world, leader->body, cast->env.dt), 1);
    }
}

static sn_pose unsolved_pose(const sn_character *character)
{
    return (sn_pose){character->figure.pose.skeleton, character->unsolved, NULL, character->figure.pose.simd};
}

void sn_solve_goals(const sn_cast *cast, sn_character *character)
{
    if (character->unsolved) {
        sn_pose unsolved = unsolved_pose(character);
        sn_pose_copy(&unsolved, &character->figure.pose);
        character->awaits_leaders = true;
    }
    for (int i = 0; i < character->goals.count; i++) {
        sn_goal *goal = character->goals.items[i];
        if (character->unsolved)
            estimate_leader(cast, &character->figure, goal);
        sn_solve_goal(goal, &character->figure, cast->env.dt, false);
    }
}

// Physics has the last word on the joints that it moves.
static bool is_physical(const sn_character *character, const sn_goal *goal)
{
    if (!sn_ragdoll_is_active(character->ragdoll))
        return false;
    return character->ragdoll->free >> sn_rig_limb_of(character->rig, goal->def.tip) & 1;
}

static void undo_goal(sn_character *character, const sn_goal *goal)
{
    sn_pose *pose = &character->figure.pose, unsolved = unsolved_pose(character);
    int above = sn_skeleton_parent(pose->skeleton, goal->def.root);
    for (int joint = goal->def.tip; joint != above; joint = sn_skeleton_parent(pose->skeleton, joint))
        sn_pose_set_local(pose, joint, sn_pose_local(&unsolved, joint));
}

static void follow_leaders(sn_cast *cast, sn_character *character, int depth)
{
    character->awaits_leaders = false;
    sn_goal **goals = character->goals.items;
    for (int i = 0; i < character->goals.count && depth < MAX_DEPTH; i++) {
        sn_character *carrier = sn_find_character(cast, carrier_of(cast, &goals[i]->def.leader).character);
        if (carrier && carrier->awaits_leaders)
            follow_leaders(cast, carrier, depth + 1);
    }
    for (int i = 0; i < character->goals.count; i++)
        if (!is_physical(character, goals[i]))
            undo_goal(character, goals[i]);
    sn_pose_update(&character->figure.pose);
    for (int i = 0; i < character->goals.count; i++) {
        sn_locate_leader(cast, character, goals[i]);
        if (!is_physical(character, goals[i]))
            sn_solve_goal(goals[i], &character->figure, cast->env.dt, true);
    }
    sn_swing_springs(cast, character);
}

void sn_follow_leaders(sn_cast *cast, sn_character *character)
{
    if (character->awaits_leaders)
        follow_leaders(cast, character, 0);
}
