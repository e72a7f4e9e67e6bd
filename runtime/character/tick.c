// The stages of a cast's tick. sn_cast_before_physics and sn_cast_after_physics list them.
#include "character/attachments.h"
#include "character/balancing.h"
#include "character/common/upright.h"
#include "character/events.h"
#include "character/following.h"
#include "character/grips.h"
#include "character/handoff.h"
#include "character/holding.h"
#include "character/morphs.h"
#include "character/pose/foot_planting.h"
#include "character/prefetch.h"
#include "character/ragdoll/muscles.h"
#include "character/ragdoll/ragdoll.h"
#include "character/ragdoll/readback.h"
#include "character/springs.h"
#include "character/tethering.h"
#include "core/assert.h"
#include "core/jobs.h"
#include <string.h>

enum { POSES_PER_JOB = 4, GLANCES_PER_JOB = 64 };

// The fewest characters that are worth sharing among threads. A controller is many times the work of a pose.
enum { FEWEST_SHARED = 48, FEWEST_SHARED_WITH_PHYSICS = 12 };

// Flags in `needs`. A crowd does not fit in the cache, so they let a stage skip a character without loading
// it.
enum { NEEDS_CHOICE = 1, NEEDS_CLIP_EVENTS = 2, NEEDS_HOOKS = 4, NEEDS_PHYSICS = 8 };

static const float MAX_JOLT = 1; // N s for each kilogram of the character

typedef void stage_fn(sn_cast *cast, sn_character *character);

// The first slot from `slot` on that has a need, or the count of slots.
static int next_in_need(const sn_cast *cast, int slot, int need)
{
    const uint64_t in_every_byte = (uint64_t)need * 0x0101010101010101u;
    for (uint64_t eight; slot + (int)sizeof eight <= cast->needs.count; slot += (int)sizeof eight) {
        memcpy(&eight, cast->needs.items + slot, sizeof eight);
        if (eight & in_every_byte)
            break;
    }
    while (slot < cast->needs.count && !(cast->needs.items[slot] & need))
        slot++;
    return slot;
}

static void in_order(sn_cast *cast, int need, stage_fn *stage)
{
    for (int slot = 0; (slot = next_in_need(cast, slot, need)) < cast->needs.count; slot++)
        if (cast->characters.slots.items[slot])
            stage(cast, cast->characters.slots.items[slot]);
}

static void in_parallel(sn_cast *cast, int grain, sn_job_fn *stage)
{
    SN_ASSERT(cast->env.stepping);
    int count = cast->needs.count;
    bool is_shared = count >= FEWEST_SHARED ||
                     (count >= FEWEST_SHARED_WITH_PHYSICS && next_in_need(cast, 0, NEEDS_PHYSICS) < count);
    sn_jobs_for(cast->env.context->jobs, count, is_shared ? grain : count, stage, cast);
}

typedef struct machine_turn {
    sn_cast *cast;
    sn_character *character;
} machine_turn;

static bool ask_condition(void *user, int callback)
{
    const machine_turn *turn = user;
    const sn_cast *cast = turn->cast;
    return cast->condition_hook && cast->condition_hook(cast->condition_user, turn->character->id, callback);
}

static bool ask_for_room(void *user, bool *face_up)
{
    const machine_turn *turn = user;
    *face_up = sn_lies_face_up(turn->character->rig, &turn->character->figure);
    return sn_can_get_up(turn->cast, turn->character, true);
}

static void note_animator_event(void *user, const sn_animator_event *event)
{
    const machine_turn *turn = user;
    sn_queue_event(turn->cast, turn->character,
                   (sn_character_event){.type = event->type == SN_ANIMATOR_STATE ? SN_CHARACTER_STATE
                                                                                 : SN_CHARACTER_CLIP,
                                        .layer = event->layer,
                                        .name = event->name,
                                        .previous = event->previous});
}

static void take_blows(sn_cast *cast, sn_character *character)
{
    // The capsule shields the limbs of a partial ragdoll, so what struck it is passed on to them.
    const sn_knock *knock = &character->knock;
    if (knock->impulse > 0 && sn_has_capsule(character)) {
        float impulse = sn_minf(knock->impulse, MAX_JOLT * character->def.mass);
        sn_strike_limbs(character->ragdoll, &cast->env, &character->figure,
                        &(sn_blow){sn_vec3_scale(knock->normal, impulse), knock->point, true});
    }
    for (int i = 0; i < character->orders.blow_count; i++) {
        const sn_blow *blow = &character->orders.blows[i];
        if (!sn_strike_limbs(character->ragdoll, &cast->env, &character->figure, blow) &&
            sn_has_capsule(character))
            sn_controller_knock(character->controller, sn_vec3_scale(blow->impulse, 1 / character->def.mass));
    }
}

// A machine that has answered the blow with a transition of its own is left to it.
static void knock_down(sn_cast *cast, sn_character *character, const sn_animator_hooks *hooks)
{
    if (sn_animator_get_status(character->animator).entered ||
        sn_animator_fall_back(character->animator, hooks))
        return;
    sn_ragdoll_def limp = sn_default_ragdoll_def();
    sn_start_ragdoll(cast, character, &limp);
}

// The pose is still the last tick's, which is the one that a new ragdoll starts from.
static void choose(sn_cast *cast, sn_character *character)
{
    machine_turn turn = {cast, character};
    sn_animator_hooks hooks = {&turn, ask_condition, ask_for_room, note_animator_event,
                               .is_down =
                                   sn_ragdoll_is_whole(character->ragdoll) && !sn_is_staggering(character)};
    sn_animator_choose(character->animator, cast->env.dt, &hooks);
    sn_expose_limbs(cast, character);
    if (sn_is_knocked_down(character))
        knock_down(cast, character, &hooks);
    sn_animator_status status = sn_animator_get_status(character->animator);
    sn_follow_state(cast, character, &status);
    sn_keep_grips(cast, character);
    if (character->balance)
        sn_update_balance(cast, character);
    if (character->ragdoll)
        sn_lend_tied_limbs(cast, character);
    sn_update_tethering(cast, character);
    character->figure.is_cut =
        status.cut && !character->recovery && !sn_ragdoll_is_active(character->ragdoll);
    if (sn_ragdoll_is_active(character->ragdoll)) {
        sn_fade_strength(character->ragdoll, &cast->env);
        sn_untrap_limbs(cast, character);
    }
    take_blows(cast, character);
}

static bool must_choose(const sn_cast *cast, const sn_character *character)
{
    return character->recovery || character->figure.is_cut || sn_ragdoll_is_active(character->ragdoll) ||
           character->knock.impulse > 0 || character->orders.blow_count > 0 ||
           sn_animator_must_choose(character->animator) ||
           (character->balance && sn_balance_needs_update(cast, character)) || character->grips.count > 0 ||
           sn_may_be_tethered(cast, character);
}

static void match_stride(sn_character *character)
{
    float rate = 1;
    if (character->def.feet.match_speed)
        rate = sn_match_stride(character->feet, &character->figure, &character->motion,
                               sn_velocity_over_ground(character->controller, &character->figure));
    sn_animator_set_stride_rate(character->animator, rate);
}

// Flags the characters that may change state. Most do not, so the serial stage that follows skips them.
static void glance_range(void *data, int begin, int end, int worker)
{
    (void)worker;
    const sn_cast *cast = data;
    for (int slot = begin; slot < end; slot++) {
        sn_prefetch_to_glance(cast, slot);
        sn_character *character = sn_character_in_slot(cast, slot);
        cast->needs.items[slot] = 0;
        if (!character)
            continue;
        if (character->feet)
            match_stride(character);
        cast->needs.items[slot] =
            (must_choose(cast, character) ? NEEDS_CHOICE : 0) | (character->controller ? NEEDS_PHYSICS : 0);
    }
}

static sn_step wanted_step(const sn_cast *cast, const sn_character *character)
{
    if (character->is_warping)
        return character->warp->step;
    sn_vec3 travel = character->motion.root.travel;
    if (!sn_vec3_equal(travel, SN_VEC3_ZERO))
        travel = sn_quat_rotate(character->figure.transform.rotation,
                                sn_vec3_scale(travel, character->figure.scale));
    return (sn_step){sn_vec3_add_scaled(travel, character->orders.velocity, cast->env.dt),
                     character->motion.root.turn,
                     character->controller && sn_animator_is_lifting(character->animator)};
}

// One with balance goes by its legs, so it takes no orders until its get-up has ended.
static bool is_off_its_feet(const sn_character *character)
{
    return character->balance && sn_is_getting_up(character->recovery) && !character->recovery->is_upright;
}

static void turn_as_ordered(const sn_cast *cast, sn_character *character, const sn_step *step)
{
    const sn_orders *orders = &character->orders;
    float angle = step->turn;
    if (orders->facing && !step->holds_yaw && !is_off_its_feet(character)) {
        float most = orders->turn_rate * cast->env.dt;
        if (sn_is_staggering(character))
            most = sn_minf(most, sn_fastest_turn(&character->balance->stagger, &cast->env) * cast->env.dt);
        angle +=
            sn_clampf(sn_wrap_angle(orders->yaw - sn_yaw_of(character->figure.transform.rotation) - angle),
                      -most, most);
    }
    if (angle != 0)
        sn_turn_figure(&character->figure, angle);
}

// Moves by root motion and the game's orders, as far as collision allows. False if it met a contact filter
// that it may not call.
static bool move(const sn_cast *cast, sn_character *character, bool may_filter, sn_surroundings *around)
{
    bool is_staggering = sn_is_staggering(character);
    if (sn_ragdoll_is_whole(character->ragdoll) && !is_staggering)
        return true;
    sn_step step = wanted_step(cast, character);
    sn_vec3 travel = step.travel;
    character->figure.wanted_velocity = sn_vec3_scale(travel, 1 / cast->env.dt);
    if (is_staggering) { // its legs do the moving
        turn_as_ordered(cast, character, &step);
        return true;
    }
    float reach = sn_feet_reach(character->feet, character->figure.scale);
    if (sn_is_led(character) || is_off_its_feet(character)) // it would only pull itself over, or skate
        travel = sn_vec3_add_scaled(travel, character->orders.velocity, -cast->env.dt);
    if (sn_is_tethered(character))
        travel = sn_travel_by_traction(&character->tethering->traction, character->controller, &cast->env,
                                       &character->figure, travel);
    if (character->controller) {
        sn_move_order order = {travel,     character->orders.jumping, character->orders.jump_speed, reach,
                               may_filter, .lifts = step.lifts};
        if (!sn_controller_move(character->controller, &cast->env, &character->figure, &order, around))
            return false;
    } else {
        character->figure.transform.position =
            sn_inside_world(sn_vec3_add(character->figure.transform.position, travel));
        character->figure.velocity = character->figure.wanted_velocity;
        if (character->feet)
            sn_gather_around(character->controller, &cast->env, &character->figure, reach, around);
    }
    turn_as_ordered(cast, character, &step);
    return true;
}

static void plant_feet(const sn_cast *cast, sn_character *character, const sn_surroundings *around)
{
    sn_planting_input input = {
        .dt = cast->env.dt,
        .around = around,
        .motion = &character->motion,
        .may_lock = character->def.feet.lock,
        .lying = character->recovery ? character->recovery->lying : 0,
        .velocity = sn_velocity_over_ground(character->controller, &character->figure),
    };
    const sn_controller *controller = character->controller;
    if (controller) {
        input.is_airborne = !sn_footing_is_ground(&controller->footing);
        input.ground = controller->footing.body;
        input.carried = controller->carried;
        input.carried_turn = controller->carried_turn;
        input.step_lag = controller->step_lag;
    }
    sn_plant_feet(character->feet, &character->figure, &input);
}

static void bend(const sn_cast *cast, sn_character *character, const sn_surroundings *around)
{
    if (character->recovery)
        sn_blend_recovery(character->recovery, &character->figure, cast->env.dt);
    if (character->tethering)
        sn_lean_on_tethers(cast, character);
    if (character->feet && !sn_ragdoll_is_whole(character->ragdoll))
        plant_feet(cast, character, around);
    if (character->tethering)
        sn_yield_to_tethers(cast, character);
    if (character->recovery)
        sn_fit_recovery(character->recovery, &cast->env, &character->figure,
                        sn_ground_of(character->controller));
    if (character->balance)
        sn_watch_balance(cast, character, around);
    if (character->ragdoll)
        sn_hoist_load(cast, character);
    if (character->goals.count > 0)
        sn_solve_goals(cast, character);
    if (character->figure.is_cut) {
        sn_pose_copy(&character->figure.previous_pose, &character->figure.pose);
        character->figure.previous_pose_lag = character->figure.pose_lag;
    }
    if (character->ragdoll)
        sn_aim_limbs(character->ragdoll, &cast->env, &character->figure);
    if (sn_is_balancing(character))
        sn_steer_stagger(&character->balance->stagger, &character->balance->def, character->ragdoll,
                         &cast->env, &character->figure);
}

static bool has_pose_hook(const sn_cast *cast, const sn_character *character)
{
    return cast->pose_hook && (character->figure.identity.wants & SN_WANT_POSE);
}

static void animate(const sn_cast *cast, sn_character *character, const sn_character *next)
{
    character->figure.previous =
        (sn_transform){character->figure.transform.position, character->last_rotation};
    character->figure.previous_pose_lag = character->figure.pose_lag;
    character->figure.pose_lag = 0;
    character->knock = (sn_knock){0};
    character->is_deferred = false;
    if (character->morphs)
        sn_animate_morphs(character);
    if (sn_ragdoll_is_limp(character->ragdoll)) {
        sn_pose_copy(&character->figure.previous_pose, &character->figure.pose);
        return;
    }
    sn_pose_swap(&character->figure.pose, &character->figure.previous_pose);
    if (character->feet)
        character->motion = sn_animator_get_motion(character->animator);
    else
        character->motion.root = sn_animator_root_motion(character->animator);
    if (character->is_warping)
        character->is_warping = sn_advance_warp(
            character->warp, character->animator, &character->figure, character->motion.root,
            character->controller ? character->controller->ground_velocity : SN_VEC3_ZERO, cast->env.dt);
    sn_animator_evaluate_and_track(character->animator, &character->figure.pose);
    sn_pose upcoming = next->figure.previous_pose; // once it has swapped
    upcoming.model = next->figure.pose.model;
    sn_pose_update_and_prefetch(&character->figure.pose, &upcoming);
    sn_surroundings around;
    character->is_deferred = has_pose_hook(cast, character) || !move(cast, character, false, &around);
    if (!character->is_deferred)
        bend(cast, character, &around);
}

static void forget_orders(sn_character *character)
{
    memset(&character->orders, 0, offsetof(sn_orders, blows));
}

static bool has_physical_parts(const sn_character *character)
{
    return character->controller || character->ragdoll || character->springs.count > 0 ||
           character->attachments.count > 0 || character->parting.count > 0 || character->unsolved;
}

static void animate_range(void *data, int begin, int end, int worker)
{
    (void)worker;
    const sn_cast *cast = data;
    for (int slot = begin; slot < end; slot++) {
        sn_character *character = sn_character_in_slot(cast, slot);
        cast->needs.items[slot] = 0;
        sn_prefetch_to_animate(cast, slot);
        if (!character)
            continue;
        float dt = cast->env.dt;
        if (character->recovery)
            dt = sn_pace_recovery(character->recovery, &character->figure, dt);
        if (sn_animator_advance(character->animator, dt))
            cast->needs.items[slot] = NEEDS_CLIP_EVENTS;
        const sn_character *next = slot + 1 < end ? sn_character_in_slot(cast, slot + 1) : NULL;
        animate(cast, character, next ? next : character);
        if (character->is_deferred || has_physical_parts(character)) {
            cast->needs.items[slot] |= NEEDS_PHYSICS | (character->is_deferred ? NEEDS_HOOKS : 0);
        } else {
            forget_orders(character);
            character->last_rotation = character->figure.transform.rotation;
        }
    }
}

static void report_clip_events(sn_cast *cast, sn_character *character)
{
    machine_turn turn = {cast, character};
    sn_animator_report(character->animator, &(sn_animator_hooks){&turn, .notify = note_animator_event});
}

static void animate_with_hooks(sn_cast *cast, sn_character *character)
{
    sn_surroundings around;
    move(cast, character, true, &around);
    if (has_pose_hook(cast, character)) {
        cast->pose_hook(cast->pose_user, character->id, &character->figure.pose);
        sn_pose_update(&character->figure.pose);
    }
    bend(cast, character, &around);
}

static void drive(sn_cast *cast, sn_character *character)
{
    forget_orders(character);
    if (sn_has_capsule(character) && character->controller->grown.capsule)
        sn_controller_grow(character->controller, &cast->env, &character->figure);
    if (sn_has_capsule(character))
        sn_controller_drive(character->controller, &cast->env, &character->figure);
    if (character->ragdoll)
        sn_ragdoll_drive(character->ragdoll, &cast->env, &character->figure);
    if (character->balance && character->ragdoll)
        sn_mind_ice(cast, character);
    if (sn_is_balancing(character))
        sn_apply_assist(&character->balance->stagger, character->ragdoll, &cast->env);
    if (sn_is_tethered(character))
        sn_drive_tethers(cast, character);
    sn_drive_attachments(cast, character);
}

void sn_cast_before_physics(sn_cast *cast, float dt)
{
    if (!(dt > 0 && isfinite(dt)))
        return;
    sn_refresh_environment(&cast->env, dt);
    cast->env.stepping = true;
    SN_ARRAY_RESIZE(cast->env.heap, &cast->needs, cast->characters.slots.count);
    sn_jobs_for(cast->env.context->jobs, cast->needs.count, GLANCES_PER_JOB, glance_range, cast);
    in_order(cast, NEEDS_CHOICE, choose);
    sn_finish_partings(&cast->env);
    in_parallel(cast, POSES_PER_JOB, animate_range);
    in_order(cast, NEEDS_CLIP_EVENTS, report_clip_events);
    in_order(cast, NEEDS_HOOKS, animate_with_hooks);
    in_order(cast, NEEDS_PHYSICS, drive);
    cast->env.stepping = false;
}

static void follow_physics(const sn_cast *cast, sn_character *character)
{
    if (sn_is_tethered(character))
        sn_read_tethers(cast, character);
    else if (sn_has_capsule(character))
        character->knock.change = sn_controller_read(character->controller, &cast->env, &character->figure);
    if (sn_ragdoll_is_active(character->ragdoll))
        sn_ragdoll_read(character->ragdoll, &cast->env, &character->figure,
                        character->springs.count > 0 || character->unsolved);
    if (sn_is_balancing(character))
        sn_bend_toes(&character->balance->stagger.toes, &character->balance->stagger.anatomy,
                     character->ragdoll, &cast->env, &character->figure);
    if (!character->awaits_leaders)
        sn_swing_springs(cast, character);
    character->last_rotation = character->figure.transform.rotation;
}

static void follow_range(void *data, int begin, int end, int worker)
{
    (void)worker;
    const sn_cast *cast = data;
    for (int slot = begin; slot < end; slot++)
        if ((cast->needs.items[slot] & NEEDS_PHYSICS) && sn_character_in_slot(cast, slot))
            follow_physics(cast, sn_character_in_slot(cast, slot));
}

static void report(sn_cast *cast, sn_character *character)
{
    sn_report_grips(cast, character);
    sn_place_attachments(cast, character);
    const sn_controller *controller = character->controller;
    float landing_speed = controller ? controller->landing_speed : -1;
    if (sn_is_balancing(character))
        landing_speed = character->balance->stagger.landing.speed;
    if (landing_speed >= 0)
        sn_queue_event(cast, character,
                       (sn_character_event){.type = SN_CHARACTER_LAND, .speed = landing_speed});
    if (controller) {
        sn_report_character_touches(cast, character);
        sn_report_crush(cast, character);
    }
    sn_report_balance(cast, character);
    if (sn_note_relief(cast, character) ||
        (sn_ragdoll_is_asked_for(character->ragdoll) && character->ragdoll->settling.just_settled))
        sn_queue_event(cast, character, (sn_character_event){.type = SN_CHARACTER_SETTLE});
}

void sn_cast_after_physics(sn_cast *cast, float dt)
{
    if (!(dt > 0 && isfinite(dt)))
        return;
    cast->env.stepping = true;
    if (next_in_need(cast, 0, NEEDS_PHYSICS) < cast->needs.count)
        in_parallel(cast, POSES_PER_JOB, follow_range);
    in_order(cast, NEEDS_PHYSICS, sn_follow_leaders);
    sn_translate_world_events(cast);
    in_order(cast, NEEDS_PHYSICS, report);
    sn_character_events spare = cast->events;
    cast->events = cast->pending;
    cast->pending = spare;
    cast->pending.count = 0;
    cast->env.stepping = false;
}
