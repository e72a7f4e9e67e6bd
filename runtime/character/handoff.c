#include "character/handoff.h"
#include "animation/outlook.h"
#include "character/attachments.h"
#include "character/balancing.h"
#include "character/common/poses.h"
#include "character/common/upright.h"
#include "character/pose/foot_planting.h"
#include "character/ragdoll/bodies.h"
#include "character/ragdoll/burden.h"
#include "character/ragdoll/clearance.h"
#include "character/ragdoll/options.h"
#include "character/ragdoll/ragdoll.h"
#include "character/ragdoll/readback.h"
#include "character/ragdoll/standing.h"
#include "core/assert.h"
#include "core/scratch.h"

static void pass_through_capsule(sn_cast *cast, const sn_character *character)
{
    for (int i = 0; sn_has_capsule(character) && i < character->ragdoll->count; i++)
        if (sn_limb_is_free(character->ragdoll, i))
            sn_set_passing(&cast->env, character->ragdoll->limbs[i].body, character->controller->body, true);
}

static void need_limbs(sn_cast *cast, sn_character *character)
{
    SN_ASSERT(!character->ragdoll || character->ragdoll->rig == character->rig);
    if (character->ragdoll)
        return;
    sn_need_rig(cast, character);
    character->ragdoll = sn_ragdoll_create(&cast->env, &character->figure, character->rig);
    for (int i = 0; i < character->ragdoll->count; i++)
        sn_ignore_attachments(cast, character, character->ragdoll->limbs[i].body);
}

static void destroy_limbs(sn_cast *cast, sn_character *character)
{
    if (character->ragdoll)
        sn_ragdoll_destroy(character->ragdoll, &cast->env);
    character->ragdoll = NULL;
}

static void end_exposure(sn_cast *cast, sn_character *character)
{
    if (character->recovery)
        sn_end_exposure(&character->recovery->exposure, character->ragdoll, &cast->env);
}

static void destroy_recovery(sn_cast *cast, sn_character *character)
{
    end_exposure(cast, character);
    sn_recovery_destroy(character->recovery, cast->env.heap);
    character->recovery = NULL;
}

void sn_configure_limbs(sn_cast *cast, sn_character *character)
{
    if (!sn_wants_hitboxes(character) && !sn_ragdoll_is_active(character->ragdoll))
        destroy_limbs(cast, character);
    else
        need_limbs(cast, character);
}

void sn_refresh_limbs(sn_cast *cast, sn_character *character)
{
    if (!character->ragdoll)
        return;
    sn_ragdoll_refresh(character->ragdoll, &cast->env, &character->figure);
    pass_through_capsule(cast, character);
}

void sn_drop_rig(sn_cast *cast, sn_character *character)
{
    destroy_recovery(cast, character);
    destroy_limbs(cast, character);
    sn_rig_release(&cast->rigs, cast->env.heap, character->rig);
    character->rig = NULL;
}

// A point that is on the character's own side of every wall. The capsule of one that gets up may be
// elsewhere.
static sn_vec3 middle_of(const sn_character *character)
{
    return character->controller && !sn_is_getting_up(character->recovery)
               ? sn_mover_center(&character->controller->shape, character->figure.transform.position)
               : sn_posed_limb(character->ragdoll, &character->figure, 0).position;
}

void sn_start_ragdoll(sn_cast *cast, sn_character *character, const sn_ragdoll_def *def)
{
    if (sn_defer_ragdoll(cast, character, def))
        return;
    if (sn_ragdoll_is_whole(character->ragdoll) && !(sn_limbs_to_free(def, character->rig) & 1))
        sn_end_ragdoll(cast, character, sn_maxf(def->fade, sn_default_recover_def().fade), false);
    need_limbs(cast, character);
    end_exposure(cast, character);
    character->is_machine_ragdoll &= sn_ragdoll_is_asked_for(character->ragdoll);
    sn_footing footing = character->controller ? character->controller->footing : (sn_footing){0};
    uint64_t was_free = character->ragdoll->free;
    bool took_over = sn_ragdoll_start(character->ragdoll, &cast->env, &character->figure, def, footing);
    // Limbs that were free before move with the hips, if those have to.
    uint64_t freed = character->ragdoll->free & (took_over ? UINT64_MAX : ~was_free);
    if (freed)
        sn_draw_limbs_clear(character->ragdoll, &cast->env, &character->figure, freed, middle_of(character));
    if (!took_over) {
        pass_through_capsule(cast, character);
        return;
    }
    // The whole body has gone to physics, so the capsule and the feet stop.
    if (character->knock.impulse > 0)
        sn_turn_with_knock(character->ragdoll, &cast->env, &character->figure, &character->knock);
    destroy_recovery(cast, character);
    if (character->controller)
        sn_controller_set_active(character->controller, &cast->env, &character->figure, false);
    sn_reset_feet(character->feet);
}

void sn_lend_limbs(sn_cast *cast, sn_character *character, uint64_t limbs)
{
    const float fade = 0.3f; // seconds, for a person
    sn_ragdoll *ragdoll = character->ragdoll;
    limbs &= ~(ragdoll->free & ~ragdoll->lent);
    if (limbs == ragdoll->lent)
        return;
    if ((ragdoll->lent & ~limbs) && !character->recovery)
        character->recovery = sn_recovery_create_partial(&cast->env, &character->figure, ragdoll,
                                                         fade * sn_tempo(&character->figure));
    uint64_t freed = limbs & ~ragdoll->free;
    sn_ragdoll_lend(ragdoll, &cast->env, &character->figure, limbs);
    if (freed)
        sn_draw_limbs_clear(ragdoll, &cast->env, &character->figure, freed, middle_of(character));
    pass_through_capsule(cast, character);
    sn_configure_limbs(cast, character);
}

void sn_untrap_limbs(sn_cast *cast, sn_character *character)
{
    sn_release_buried_limbs(character->ragdoll, &cast->env, &character->figure, middle_of(character));
}

static const sn_mover_shape *capsule_of(const sn_character *character)
{
    return character->controller ? &character->controller->shape : NULL;
}

static bool is_tied_down(const sn_cast *cast, const sn_character *character)
{
    return character->controller && !sn_can_stand_on_leashes(character->ragdoll, &cast->env,
                                                             &character->figure, capsule_of(character));
}

static void cut_ties(const sn_cast *cast, const sn_character *character)
{
    sn_tie ties[SN_MAX_TIES];
    for (int limb = 0; limb < character->ragdoll->count; limb++)
        for (int i = sn_find_ties(&cast->env, &character->figure, character->ragdoll->limbs[limb].body, ties);
             i-- > 0;)
            sn_joint_destroy(cast->env.world, ties[i].joint);
}

// Joints to limbs that it does not keep end with those, and hold nothing down.
static bool is_pinned(const sn_cast *cast, const sn_character *character)
{
    return sn_is_pinned(character->ragdoll, &cast->env, &character->figure) ||
           (sn_wants_hitboxes(character) && is_tied_down(cast, character));
}

bool sn_can_get_up(const sn_cast *cast, const sn_character *character, bool is_rising)
{
    return !sn_ragdoll_is_whole(character->ragdoll) ||
           (!is_pinned(cast, character) &&
            sn_has_room_to_stand(character->ragdoll, &cast->env, &character->figure, capsule_of(character),
                                 is_rising));
}

bool sn_note_relief(const sn_cast *cast, sn_character *character)
{
    character->is_pinned &= sn_ragdoll_is_whole(character->ragdoll);
    if (!character->is_pinned || !character->ragdoll->settling.settled || is_pinned(cast, character))
        return false;
    character->is_pinned = false;
    return true;
}

sn_recovery_ground sn_ground_of(const sn_controller *controller)
{
    return controller ? (sn_recovery_ground){controller->body, controller->carried,
                                             sn_footing_is_ground(&controller->footing),
                                             controller->squeeze.count > 0}
                      : (sn_recovery_ground){0};
}

static void catch_limbs(sn_cast *cast, sn_character *character)
{
    if (sn_wants_hitboxes(character))
        sn_ragdoll_set_free(character->ragdoll, &cast->env, &character->figure, 0);
    else
        destroy_limbs(cast, character);
}

void sn_hand_back(sn_cast *cast, sn_character *character, sn_vec3 place)
{
    sn_figure *figure = &character->figure;
    figure->transform.position = place;
    sn_controller_set_active(character->controller, &cast->env, figure, true);
    sn_pose_from_limbs(character->ragdoll, &cast->env, figure);
    catch_limbs(cast, character);
    figure->previous = figure->transform;
    sn_pose_copy(&figure->previous_pose, &figure->pose);
}

// A body that is half up does not lie down first: its clip goes on to where its hips are `height` metres up.
// Returns the seconds that were left out, and leaves `pose` as the clip then is.
static float skip_to_height(sn_character *character, float height, sn_pose *pose)
{
    const float step = 0.05f, longest = 10; // seconds
    const float most = 0.8f;                // of the standing height: every clip gets so far
    height = sn_minf(height, most * sn_standing_hips_height(character->rig, &character->figure));
    float skipped = 0;
    while (sn_pose_position(pose, character->rig->limbs[0].joint).y * character->figure.scale < height &&
           skipped < longest && !sn_animator_get_status(character->animator).finished) {
        sn_animator_advance(character->animator, step);
        sn_animator_evaluate(character->animator, pose);
        sn_pose_update(pose);
        skipped += step;
    }
    return skipped;
}

// Moves the figure to where the animation can take over, and keeps its pose where it is in the world.
static sn_site line_up(const sn_cast *cast, sn_character *character, bool is_rising)
{
    sn_scratch *scratch = cast->env.context->scratch;
    size_t mark = sn_scratch_mark(scratch);
    sn_pose animated = sn_scratch_pose(&cast->env, character->def.model, scratch);
    sn_animator_evaluate(character->animator, &animated);
    sn_pose_update(&animated);
    const sn_figure *figure = &character->figure;
    sn_site site = {0};
    if (is_rising && sn_find_room_at_feet(character->ragdoll, &cast->env, figure, capsule_of(character),
                                          sn_yaw_rotation(sn_yaw_of_hips(character->rig, figure, &animated)),
                                          &site.place.position)) {
        float hips = sn_posed_limb(character->ragdoll, figure, 0).position.y;
        site.skipped = skip_to_height(character, hips - site.place.position.y, &animated);
        site.place.rotation = sn_yaw_rotation(sn_yaw_of_hips(character->rig, figure, &animated));
    } else {
        sn_root_motion motion =
            is_rising ? sn_animator_motion_to_end(character->animator) : (sn_root_motion){0};
        sn_transform travel = {sn_vec3_scale(sn_flat(motion.travel), figure->scale),
                               sn_yaw_rotation(motion.turn)};
        site = sn_choose_site(character->ragdoll, &cast->env, figure, capsule_of(character), &animated,
                              is_rising ? &travel : NULL);
    }
    character->figure.transform = site.place;
    sn_scratch_release(scratch, mark);
    sn_pose_from_limbs(character->ragdoll, &cast->env, &character->figure);
    return site;
}

static void stand_up(sn_cast *cast, sn_character *character, float fade, bool is_rising)
{
    sn_figure *figure = &character->figure;
    if (!sn_wants_hitboxes(character) && is_tied_down(cast, character))
        cut_ties(cast, character);
    sn_site site = line_up(cast, character, is_rising);
    sn_exposure exposure = {sn_ground_of(character->controller).capsule};
    if (is_rising) { // before the capsule is placed, which must not stand on what lies on the body
        sn_ragdoll_set_free(character->ragdoll, &cast->env, figure, 0);
        sn_update_exposure(&exposure, character->ragdoll, &cast->env, figure, &character->ragdoll->footing);
    } else {
        catch_limbs(cast, character);
    }
    if (character->controller) {
        sn_controller_set_active(character->controller, &cast->env, &character->figure, true);
        if (!sn_footing_is_ground(&character->controller->footing))
            sn_controller_knock(character->controller, figure->velocity);
    }
    figure->previous = figure->transform;
    figure->pose_lag = figure->previous_pose_lag = 0;
    sn_pose_copy(&figure->previous_pose, &figure->pose);
    character->last_rotation = figure->transform.rotation;
    character->recovery = sn_recovery_create_whole(
        &cast->env, figure, character->rig, sn_ground_of(character->controller), &site, fade, is_rising);
    character->recovery->exposure = exposure;
}

void sn_end_ragdoll(sn_cast *cast, sn_character *character, float fade, bool is_rising)
{
    SN_ASSERT(sn_ragdoll_is_active(character->ragdoll));
    if (sn_defer_recovery(cast, character))
        return;
    destroy_recovery(cast, character);
    if (sn_ragdoll_is_whole(character->ragdoll)) {
        stand_up(cast, character, fade, is_rising);
    } else {
        character->recovery =
            sn_recovery_create_partial(&cast->env, &character->figure, character->ragdoll, fade);
        catch_limbs(cast, character);
    }
}

static void follow_recovery(sn_cast *cast, sn_character *character, bool in_get_up_state)
{
    bool was_getting_up = sn_is_getting_up(character->recovery);
    if (!sn_recovery_goes_on(character->recovery, in_get_up_state))
        destroy_recovery(cast, character);
    if (!was_getting_up || sn_is_getting_up(character->recovery))
        return;
    end_exposure(cast, character);
    sn_configure_limbs(cast, character);
}

// A ragdoll that a script made outlasts the machine's animated states, until one of them gets up.
void sn_follow_state(sn_cast *cast, sn_character *character, const sn_animator_status *status)
{
    bool gets_up = status->kind == SN_STATE_GET_UP;
    if (character->recovery)
        follow_recovery(cast, character, gets_up);
    if (!status->entered)
        return;
    sn_configure_balance(cast, character);
    if (status->kind == SN_STATE_RAGDOLL) {
        sn_ragdoll_def def = sn_ragdoll_of_state(status);
        sn_start_ragdoll(cast, character, &def);
        character->is_machine_ragdoll = true;
    } else if (sn_ragdoll_is_asked_for(character->ragdoll) && (gets_up || character->is_machine_ragdoll)) {
        sn_end_ragdoll(cast, character, status->fade, gets_up);
    }
}

void sn_expose_limbs(sn_cast *cast, sn_character *character)
{
    if (!sn_is_getting_up(character->recovery))
        return;
    sn_exposure *exposure = &character->recovery->exposure;
    exposure->capsule = sn_ground_of(character->controller).capsule;
    if (character->ragdoll->free || character->ragdoll->anchors) // solid limbs would fight those
        sn_end_exposure(exposure, character->ragdoll, &cast->env);
    else
        sn_update_exposure(exposure, character->ragdoll, &cast->env, &character->figure,
                           character->controller ? &character->controller->footing
                                                 : &character->ragdoll->footing);
}

bool sn_is_knocked_down(const sn_character *character)
{
    if (!sn_is_getting_up(character->recovery))
        return false;
    sn_vec3 change = character->knock.impulse > 0 ? character->knock.change : SN_VEC3_ZERO;
    for (int i = 0; i < character->orders.blow_count; i++)
        change = sn_vec3_add_scaled(change, character->orders.blows[i].impulse, 1 / character->def.mass);
    return character->recovery->exposure.is_struck || character->recovery->is_upset ||
           sn_vec3_length(change) > SN_TOPPLING_SPEED * sn_tempo(&character->figure);
}

bool sn_character_ragdoll(sn_cast *cast, sn_character_id id, const sn_ragdoll_def *def, sn_error *error)
{
    sn_character *character = sn_character_to_change(cast, id, error);
    if (!character || !sn_check_ragdoll_options(def, error) ||
        !sn_check_ragdoll_joints(def, character->def.model, error))
        return false;
    sn_start_ragdoll(cast, character, def);
    return true;
}

sn_recover_def sn_default_recover_def(void)
{
    return (sn_recover_def){.clip = SN_NO_CLIP, .fade = 0.4f};
}

sn_recover_result sn_character_recover(sn_cast *cast, sn_character_id id, const sn_recover_def *def,
                                       sn_error *error)
{
    sn_character *character = sn_character_to_change(cast, id, error);
    if (!character)
        return SN_RECOVER_REFUSED;
    if (!(def->fade >= 0 && isfinite(def->fade)) || def->clip < SN_NO_CLIP ||
        def->clip >= character->def.model->clip_count) {
        sn_fail(error, "recovering needs a clip of the model, or none, and a fade that is not negative");
        return SN_RECOVER_REFUSED;
    }
    if (!sn_ragdoll_is_asked_for(character->ragdoll) || sn_defer_recovery(cast, character))
        return SN_RECOVER_DONE;
    bool is_whole = sn_ragdoll_is_whole(character->ragdoll);
    character->is_pinned = is_whole && is_pinned(cast, character);
    if (!sn_can_get_up(cast, character, def->clip != SN_NO_CLIP))
        return SN_RECOVER_NO_ROOM;
    if (def->clip != SN_NO_CLIP) {
        sn_play_options once = sn_default_play_options();
        once.fade = is_whole ? 0 : def->fade;
        once.loop = false;
        once.root_motion = SN_CHOICE_YES;
        once.then_resume = true;
        if (!sn_animator_play(character->animator, def->clip, &once, error))
            return SN_RECOVER_REFUSED;
        sn_animator_fade_at_end(character->animator, def->fade);
    }
    sn_end_ragdoll(cast, character, def->fade, def->clip != SN_NO_CLIP);
    if (def->clip != SN_NO_CLIP && character->recovery)
        sn_expect_clip(character->recovery, sn_clip_duration(character->def.model->clips[def->clip].clip));
    return SN_RECOVER_DONE;
}
