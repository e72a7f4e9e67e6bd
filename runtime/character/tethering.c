#include "character/tethering.h"
#include "character/balancing.h"
#include "character/common/upright.h"
#include "character/grips.h"
#include "character/handoff.h"
#include "character/ragdoll/bodies.h"
#include "character/rig/roles.h"
#include <sinew/character/cast.h>

static const float LEAST_STRENGTH = 3; // m/s^2: one that pushes nothing must still follow its own clips

static uint64_t anchors_needed(const sn_cast *cast, const sn_character *character)
{
    return character->ragdoll && sn_has_capsule(character)
               ? sn_find_anchors(character->ragdoll, &cast->env, &character->figure)
               : 0;
}

bool sn_may_be_tethered(const sn_cast *cast, const sn_character *character)
{
    return character->tethering || anchors_needed(cast, character);
}

bool sn_is_tied_to_one_who(const sn_cast *cast, const sn_character *character,
                           bool (*is)(const sn_character *other))
{
    sn_links links = sn_find_links(character->ragdoll, &cast->env, &character->figure);
    for (int i = 0; i < links.count; i++) {
        const sn_character *owner =
            sn_find_character(cast, sn_owner_character(sn_body_owner(cast->env.world, links.bodies[i])));
        if (owner && is(owner))
            return true;
    }
    return false;
}

static uint64_t leashed_limbs(const sn_leashes *leashes)
{
    uint64_t limbs = 0;
    for (int i = 0; i < leashes->count; i++)
        limbs |= (uint64_t)1 << leashes->items[i].limb;
    return limbs;
}

static bool rises_on_leash(const sn_character *character)
{
    return sn_is_rising(character) && character->recovery->leashes.count > 0;
}

static bool has_ground(const sn_character *character)
{
    return sn_has_capsule(character) && sn_footing_is_ground(&character->controller->footing);
}

// One that is told to walk off strains at its tie instead.
static bool stands_at_post(const sn_character *character)
{
    const sn_figure *figure = &character->figure;
    return has_ground(character) && sn_is_rooted(character) &&
           sn_vec3_equal(character->orders.velocity, SN_VEC3_ZERO) &&
           sn_leashes_let_stand(&character->tethering->leashes, character->rig, figure, figure->transform);
}

bool sn_is_led(const sn_character *character)
{
    return rises_on_leash(character) || stands_at_post(character);
}

static uint64_t branches_of(const sn_rig *rig, const sn_leashes *leashes, bool with_legs)
{
    uint64_t limbs = 0;
    for (int i = 0; i < leashes->count; i++) {
        int joint = rig->limbs[leashes->items[i].limb].joint;
        limbs |= with_legs || !sn_is_lower_leg(rig->model, joint) ? sn_branch_of(rig, joint) : 0;
    }
    return limbs;
}

// While it gets up, the fitting poses a leashed limb: physics would bend it another way, and jam it. After
// that an arm cannot go back to its clips until it is untied. One that recovers in the air hangs instead.
void sn_lend_tied_limbs(sn_cast *cast, sn_character *character)
{
    const sn_ragdoll *ragdoll = character->ragdoll;
    sn_recovery *recovery = character->recovery;
    uint64_t limbs = sn_gripping_limbs(character);
    if (recovery && !recovery->mask) {
        recovery->leashes = has_ground(character) ? sn_find_leashes(ragdoll, &cast->env, &character->figure)
                                                  : (sn_leashes){0};
        limbs = recovery->is_up ? limbs | branches_of(ragdoll->rig, &recovery->leashes, false)
                                : limbs & ~branches_of(ragdoll->rig, &recovery->leashes, true);
    } else if (character->tethering) {
        limbs |= ragdoll->lent & branches_of(ragdoll->rig, &character->tethering->leashes, false);
    }
    if (!sn_is_rising(character) && sn_is_rooted(character)) {
        const sn_leashes *leashes = &character->tethering->leashes;
        uint64_t legs = branches_of(ragdoll->rig, leashes, true) & ~branches_of(ragdoll->rig, leashes, false);
        limbs = stands_at_post(character) ? limbs & ~legs : limbs | legs;
    }
    sn_lend_limbs(cast, character, limbs);
}

static void keep_leashes(const sn_cast *cast, sn_character *character)
{
    sn_leashes *leashes = &character->tethering->leashes;
    if (sn_is_rising(character))
        *leashes = character->recovery->leashes;
    else if (leashes->count > 0 && sn_is_on_its_feet(character))
        *leashes = sn_find_leashes(character->ragdoll, &cast->env, &character->figure);
    else
        leashes->count = 0;
}

void sn_update_tethering(sn_cast *cast, sn_character *character)
{
    uint64_t anchors = anchors_needed(cast, character);
    const sn_leashes *leashes = sn_is_rising(character)
                                    ? &character->recovery->leashes
                                    : (character->tethering ? &character->tethering->leashes : NULL);
    if (character->ragdoll)
        sn_set_anchors(character->ragdoll, &cast->env, &character->figure, anchors,
                       sn_is_led(character) ? leashed_limbs(leashes) : 0);
    bool is_steered = sn_is_staggering(character) && character->grips.count > 0;
    if ((anchors || is_steered) && !character->tethering) {
        character->tethering = SN_HEAP_NEW(cast->env.heap, sn_tethering, 1);
        sn_begin_leaning(&character->tethering->leaning, character->def.model);
    }
    sn_tethering *tethering = character->tethering;
    if (!tethering)
        return;
    keep_leashes(cast, character);
    if (anchors && !tethering->is_held)
        tethering->traction = sn_begin_traction(character->controller);
    if (!anchors && tethering->is_held && sn_has_capsule(character))
        sn_end_traction(&tethering->traction, character->controller);
    tethering->is_held = anchors != 0;
    tethering->has_partner = is_steered && sn_is_tied_to_one_who(cast, character, sn_is_on_its_feet);
    if (!anchors && !is_steered && tethering->leashes.count == 0 &&
        (sn_is_upright(&tethering->leaning) || !sn_has_capsule(character))) {
        if (character->balance)
            character->balance->stagger.approach = SN_VEC3_ZERO;
        sn_heap_free(cast->env.heap, tethering);
        character->tethering = NULL;
    }
}

// A tie that has been hoisted out of its reach roots it no longer.
bool sn_is_rooted(const sn_character *character)
{
    const sn_rig *rig = character->rig;
    const sn_figure *figure = &character->figure;
    for (int limb = 0; character->tethering && limb < rig->limb_count; limb++) {
        const sn_leashes *leashes = &character->tethering->leashes;
        if (!sn_is_tied_fast(leashes, figure, limb) ||
            !(sn_limb_is_trunk(rig, limb) || sn_is_lower_leg(rig->model, rig->limbs[limb].joint)))
            continue;
        sn_transform place = {sn_place_in_reach(leashes, rig, figure, figure->transform),
                              figure->transform.rotation};
        return sn_leashes_let_stand(leashes, rig, figure, place);
    }
    return false;
}

static float gravity_of(const sn_cast *cast, const sn_character *character)
{
    return cast->env.gravity.y * character->controller->gravity_scale;
}

// Where its clip would draw a tied foot under the body, the body goes over the foot instead.
static void go_into_reach(const sn_cast *cast, sn_character *character)
{
    const float fastest = 2, fastest_turn = 2; // m/s and rad/s, for a person
    const sn_leashes *leashes = &character->tethering->leashes;
    float most = fastest_turn / sn_tempo(&character->figure) * cast->env.dt;
    sn_turn_figure(&character->figure,
                   sn_clampf(sn_turn_into_reach(leashes, character->rig, &character->figure), -most, most));
    sn_controller_shove(
        character->controller, &cast->env, &character->figure,
        sn_vec3_clamp_length(sn_flat(sn_way_into_reach(leashes, character->rig, &character->figure)),
                             fastest * sn_tempo(&character->figure) * cast->env.dt));
}

// It rises no higher than they let it, and then stays in that crouch sooner than strain at them.
static float leashed_crouch(const sn_character *character)
{
    sn_leashes leashes = character->tethering->leashes;
    for (int i = leashes.count - 1; i >= 0 && !sn_is_rising(character); i--)
        if (!leashes.items[i].is_fast)
            leashes.items[i] = leashes.items[--leashes.count];
    return sn_way_into_reach(&leashes, character->rig, &character->figure).y;
}

static void crouch_by(sn_character *character, float crouch, sn_vec3 trunk)
{
    character->tethering->leaning.give = sn_v3(0, crouch, 0);
    sn_take_up_trunk(&character->tethering->leaning, &character->figure, trunk);
}

void sn_lean_on_tethers(const sn_cast *cast, sn_character *character)
{
    sn_tethering *tethering = character->tethering;
    if (tethering->is_held && sn_is_led(character))
        go_into_reach(cast, character);
    float gravity = -gravity_of(cast, character);
    sn_burden burden = {0};
    if (tethering->is_held && gravity > 0 && !sn_is_rising(character) &&
        sn_footing_is_ground(&character->controller->footing))
        burden =
            (sn_burden){sn_vec3_scale(tethering->load_torque, 1 / (gravity * character->def.mass)),
                        sn_vec3_scale(sn_flat(tethering->traction.reaction), -1 / (gravity * cast->env.dt)),
                        !sn_vec3_equal(tethering->traction.wanted, SN_VEC3_ZERO)};
    sn_lean(&tethering->leaning, &character->figure, &burden, cast->env.dt);
}

// It gets no nearer to what it already bears by stooping or walking.
static sn_vec3 reach_left(const sn_cast *cast, const sn_character *character)
{
    return sn_vec3_scale(sn_reach_left(cast, character), 1 - character->balance->stagger.carrying.share);
}

// A balancing character follows its pose, so the pose crouches: to what it reaches for and cannot draw up,
// and under more than it can carry.
static void crouch_to_load(const sn_cast *cast, sn_character *character)
{
    const float reaching = 0.15f, wheeling = 0.25f, dragging = 0.45f, carrying = 0.8f; // of its weight
    const sn_stagger *stagger = &character->balance->stagger;
    float weight = sn_maxf(-cast->env.gravity.y * character->def.mass, 1e-6f);
    bool is_dragging = stagger->carrying.is_trailing && !sn_vec3_equal(stagger->course, SN_VEC3_ZERO) &&
                       !character->tethering->has_partner;
    float most = reach_left(cast, character).y < 0 ? reaching : (is_dragging ? dragging : carrying);
    const float deepest = 0.12f; // of its height
    // It cannot walk in a squat, so it bears more sooner than sink far.
    if (is_dragging)
        most = sn_lerpf(
            most, carrying,
            sn_minf(-character->tethering->leaning.give.y / (deepest * character->figure.height), 1));
    if (stagger->carrying.has_cart && !character->tethering->has_partner)
        most = sn_minf(most, wheeling);
    float excess = -stagger->pull.y / weight - most;
    sn_crouch_trunk(&character->tethering->leaning, &character->figure,
                    sn_posed_limb(character->ragdoll, &character->figure, character->rig->chest).position,
                    excess, cast->env.dt);
}

// It walks up to what it cannot draw to itself, unless that is below the ground that it stands on.
static sn_vec3 approach_of(const sn_cast *cast, const sn_character *character)
{
    const float rate = 2.5f, fastest = 0.8f; // 1/s and m/s, for a person
    const sn_figure *figure = &character->figure;
    sn_vec3 left = reach_left(cast, character);
    if (left.y < -0.5f * figure->height)
        return SN_VEC3_ZERO;
    left = sn_vec3_scale(left, 1 - character->balance->stagger.carrying.closeness);
    return sn_vec3_clamp_length(sn_vec3_scale(sn_flat(left), rate / sn_tempo(figure)),
                                fastest * sn_tempo(figure));
}

static void go_to_load(const sn_cast *cast, sn_character *character)
{
    character->balance->stagger.approach = approach_of(cast, character);
    crouch_to_load(cast, character);
}

void sn_yield_to_tethers(const sn_cast *cast, sn_character *character)
{
    sn_tethering *tethering = character->tethering;
    sn_figure *figure = &character->figure;
    uint64_t anchors = tethering->is_held ? character->ragdoll->anchors : 0;
    float crouch = leashed_crouch(character);
    if (sn_is_staggering(character) && crouch < 0)
        crouch_by(character, crouch,
                  sn_posed_limb(character->ragdoll, figure, character->rig->chest).position);
    else if (sn_is_staggering(character))
        go_to_load(cast, character);
    else if (!anchors)
        sn_relax_trunk(&tethering->leaning, figure, cast->env.dt);
    else if (sn_is_led(character) || (crouch < 0 && has_ground(character)))
        crouch_by(character, crouch, sn_posed_anchors(character->ragdoll, figure));
    else if (anchors != tethering->suspended)
        sn_take_up_trunk(&tethering->leaning, figure, sn_posed_anchors(character->ragdoll, figure));
    else
        sn_suspend_trunk(&tethering->leaning, figure, sn_posed_anchors(character->ragdoll, figure),
                         sn_maxf(character->controller->push_force / figure->mass, LEAST_STRENGTH),
                         cast->env.dt);
    tethering->suspended = anchors;
}

void sn_drive_tethers(const sn_cast *cast, sn_character *character)
{
    bool is_borne =
        sn_footing_is_ground(&character->controller->footing) || sn_animator_is_lifting(character->animator);
    sn_drive_anchors(character->ragdoll, &cast->env, is_borne ? 0 : gravity_of(cast, character));
    sn_push_off_ground(&character->tethering->traction, character->controller, &cast->env,
                       &character->figure);
}

void sn_read_tethers(const sn_cast *cast, sn_character *character)
{
    bool was_borne = sn_footing_is_ground(&character->controller->footing);
    sn_tug tug = sn_read_anchors(character->ragdoll, &cast->env, &character->figure);
    // A get-up goes where its clip does. Its hitboxes push a load with any force, so the pull of that load
    // would be its own, and drive it on for ever.
    bool ignores_load = was_borne && sn_is_rising(character);
    if (ignores_load)
        tug = (sn_tug){0};
    sn_tug whole = tug;
    if (!ignores_load ||
        !sn_meets_links(character->ragdoll, &cast->env, &character->figure, character->controller->body))
        sn_add_contacts(character->controller, &cast->env, &character->figure, &whole.change, &whole.shift);
    sn_take_pull(&character->tethering->traction, character->controller, &cast->env, &character->figure,
                 whole.change, whole.shift);
    if (was_borne && sn_footing_is_ground(&character->controller->footing))
        sn_press_trunk(&character->tethering->leaning, tug.change.y, tug.shift.y);
    character->tethering->load_torque = sn_load_torque(character->ragdoll, &cast->env, &character->figure);
}
