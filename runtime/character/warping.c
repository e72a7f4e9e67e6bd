// Each tick a warp predicts where the rest of the clip would end, and makes up a share of the error. The
// share is this tick's part of the way that is left, so the body is moved when the clip moves it and its
// planted feet stay put. Since the error is measured anew each tick, it also makes up for what collision has
// held back.
#include "character/warping.h"

#include "animation/outlook.h"
#include "character/common/poses.h"
#include "character/common/upright.h"
#include "character/records.h"
#include "core/scratch.h"

// A way that is shorter than this share of its error is too slight to scale, and the error is spread over
// time.
static const float MIN_WAY = 0.1f;
static const float JOINT_SLACK = 0.005f; // of the height: a joint this near its level needs no lift

sn_warp_def sn_default_warp_def(void)
{
    return (sn_warp_def){.joint = -1};
}

static sn_vec3 offset_at_mark(const sn_cast *cast, const sn_character *character, int joint)
{
    if (joint < 0)
        return sn_v3(0, sn_animator_posed_lift_at_mark(character->animator), 0);
    size_t mark = sn_scratch_mark(cast->env.context->scratch);
    sn_pose pose = sn_scratch_pose(&cast->env, character->def.model, cast->env.context->scratch);
    sn_animator_evaluate_at_mark(character->animator, &pose);
    sn_pose_update(&pose);
    sn_vec3 offset = sn_pose_position(&pose, joint);
    sn_scratch_release(cast->env.context->scratch, mark);
    return offset;
}

// A lunge over uneven ground stays on it.
static bool must_climb(const sn_character *character, const sn_warp *warp)
{
    const sn_figure *figure = &character->figure;
    const sn_controller *controller = character->controller;
    if (!controller || !sn_footing_is_ground(&controller->footing) ||
        sn_animator_moves_lift(character->animator))
        return true;
    float posed_lift = sn_animator_posed_lift_at_mark(character->animator);
    float rise =
        warp->def.position.y - (warp->offset.y - posed_lift) * figure->scale - figure->transform.position.y;
    return fabsf(rise) > (warp->def.joint < 0 ? controller->shape.step_height : JOINT_SLACK * figure->height);
}

bool sn_character_warp(sn_cast *cast, sn_character_id id, const sn_warp_def *def, sn_error *error)
{
    sn_character *character = sn_character_to_change(cast, id, error);
    if (!character || !sn_check_place(def->position, SN_QUAT_IDENTITY, error) ||
        (def->joint != -1 && !sn_check_joint(character->def.model, def->joint, "joint", error)))
        return false;
    if (def->has_yaw && !isfinite(def->yaw))
        return sn_fail(error, "yaw must be finite");
    if (sn_ragdoll_is_whole(character->ragdoll))
        return sn_fail(error, "a ragdoll cannot be warped");
    if (!sn_heap_admit(cast->env.heap, sizeof(sn_warp), error))
        return false;
    if (!sn_animator_mark(character->animator, def->by, error))
        return sn_fail_within(error, "cannot warp");
    if (!character->warp)
        character->warp = SN_HEAP_NEW(cast->env.heap, sn_warp, 1);
    sn_warp *warp = character->warp;
    *warp = (sn_warp){*def, offset_at_mark(cast, character, def->joint),
                      .owed_lift = character->is_warping ? warp->owed_lift : 0,
                      .moved = character->is_warping ? sn_vec3_sub(def->position, warp->def.position)
                                                     : SN_VEC3_ZERO,
                      .is_first = !character->is_warping};
    warp->climbs = must_climb(character, warp);
    if (warp->climbs) {
        warp->owed_lift += sn_animator_take_lift(character->animator) * character->figure.scale;
        warp->offset = offset_at_mark(cast, character, def->joint);
    }
    character->is_warping = true;
    return true;
}

bool sn_character_is_warping(const sn_cast *cast, sn_character_id id)
{
    const sn_character *character = sn_find_character(cast, id);
    return character && sn_animator_is_marked(character->animator);
}

// This tick's share of an error, from the lengths of its own way and of the way after it.
static float share_of(float error, float now, float later, float by_time)
{
    return by_time < 1 && now + later > MIN_WAY * fabsf(error) ? now / (now + later) : by_time;
}

// The velocity at which the ground takes the body away from its target. A target that the game moves on every
// tick may be riding the same ground, which does not show until the second tick.
static sn_vec3 drift_from_target(const sn_warp *warp, sn_vec3 carrying, float dt)
{
    carrying = sn_flat(carrying);
    return sn_vec3_sub(carrying, sn_part_within(carrying, sn_vec3_scale(warp->moved, 1 / dt)));
}

bool sn_advance_warp(sn_warp *warp, sn_animator *animator, const sn_figure *figure, sn_root_motion root,
                     sn_vec3 carrying, float dt)
{
    if (!sn_animator_is_marked(animator))
        return false;
    sn_outlook ahead = sn_animator_outlook(animator);
    float seconds = dt * fabsf(sn_animator_speed(animator)), scale = figure->scale;
    float by_time = ahead.has_arrived ? 1 : seconds / (seconds + ahead.seconds);
    if (ahead.has_arrived)
        sn_animator_unmark(animator);

    sn_quat rotation = figure->transform.rotation;
    float turn_left = root.turn + ahead.motion.turn;
    float yaw_error = warp->def.has_yaw ? sn_wrap_angle(warp->def.yaw - sn_yaw_of(rotation) - turn_left) : 0;
    float turn = yaw_error * share_of(yaw_error, fabsf(root.turn), ahead.turning, by_time);

    // The clip's path is not swung round by the added turn, so a straight lunge stays straight.
    sn_quat path = sn_quat_mul(sn_yaw_rotation(-warp->turned), rotation);
    sn_vec3 now = sn_raised(sn_quat_rotate(path, sn_vec3_scale(root.travel, scale)), warp->owed_lift);
    sn_vec3 later = sn_quat_rotate(sn_quat_mul(sn_yaw_rotation(root.turn), path),
                                   sn_vec3_scale(ahead.motion.travel, scale));
    sn_quat last_rotation = sn_quat_mul(sn_yaw_rotation(turn_left + yaw_error), rotation);
    sn_vec3 goal =
        sn_vec3_sub(warp->def.position, sn_quat_rotate(last_rotation, sn_vec3_scale(warp->offset, scale)));
    sn_vec3 error = sn_vec3_sub(sn_vec3_sub(goal, figure->transform.position), sn_vec3_add(now, later));
    if (!warp->is_first || ahead.has_arrived)
        error = sn_vec3_add_scaled(error, drift_from_target(warp, carrying, dt),
                                   by_time > 0 ? -dt / by_time : -dt);

    float ground =
        share_of(sn_vec3_length(sn_flat(error)), sn_vec3_length(sn_flat(now)), ahead.ground * scale, by_time);
    float height =
        warp->climbs ? share_of(error.y, fabsf(root.travel.y) * scale, ahead.height * scale, by_time) : 0;
    sn_vec3 travel = sn_vec3_add(now, sn_vec3_mul(error, sn_v3(ground, height, ground)));
    warp->step = (sn_step){sn_vec3_clamp_length(travel, SN_MAX_CHARACTER_SPEED * dt), root.turn + turn,
                           warp->climbs, warp->def.has_yaw};
    warp->turned += turn;
    warp->owed_lift = 0;
    warp->moved = SN_VEC3_ZERO;
    warp->is_first = false;
    return true;
}
