#include "character/tethering.h"
#include "character/balancing.h"
#include "character/common/upright.h"
#include "character/grips.h"
#include "character/ragdoll/bodies.h"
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

static bool has_partner(const sn_cast *cast, const sn_character *character)
{
    sn_links links = sn_find_links(character->ragdoll, &cast->env, &character->figure);
    for (int i = 0; i < links.count; i++) {
        const sn_character *owner =
            sn_find_character(cast, sn_owner_character(sn_body_owner(cast->env.world, links.bodies[i])));
        if (owner && sn_is_on_its_feet(owner))
            return true;
    }
    return false;
}

void sn_update_tethering(sn_cast *cast, sn_character *character)
{
    uint64_t anchors = anchors_needed(cast, character);
    if (character->ragdoll)
        sn_set_anchors(character->ragdoll, &cast->env, &character->figure, anchors);
    bool is_steered = sn_is_staggering(character) && character->grips.count > 0;
    if ((anchors || is_steered) && !character->tethering) {
        character->tethering = SN_HEAP_NEW(cast->env.heap, sn_tethering, 1);
        sn_begin_leaning(&character->tethering->leaning, character->def.model);
    }
    sn_tethering *tethering = character->tethering;
    if (!tethering)
        return;
    if (anchors && !tethering->is_held)
        tethering->traction = sn_begin_traction(character->controller);
    if (!anchors && tethering->is_held && sn_has_capsule(character))
        sn_end_traction(&tethering->traction, character->controller);
    tethering->is_held = anchors != 0;
    tethering->has_partner = is_steered && has_partner(cast, character);
    if (!anchors && !is_steered && (sn_is_upright(&tethering->leaning) || !sn_has_capsule(character))) {
        if (character->balance)
            character->balance->stagger.approach = SN_VEC3_ZERO;
        sn_heap_free(cast->env.heap, tethering);
        character->tethering = NULL;
    }
}

static float gravity_of(const sn_cast *cast, const sn_character *character)
{
    return cast->env.gravity.y * character->controller->gravity_scale;
}

void sn_lean_on_tethers(const sn_cast *cast, sn_character *character)
{
    sn_tethering *tethering = character->tethering;
    float gravity = -gravity_of(cast, character);
    sn_burden burden = {0};
    if (tethering->is_held && gravity > 0 && sn_footing_is_ground(&character->controller->footing))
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
    if (sn_is_staggering(character))
        go_to_load(cast, character);
    else if (!anchors)
        sn_relax_trunk(&tethering->leaning, figure, cast->env.dt);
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
    sn_tug tug = sn_read_anchors(character->ragdoll, &cast->env);
    sn_take_pull(&character->tethering->traction, character->controller, &cast->env, &character->figure,
                 tug.change, tug.shift);
    if (was_borne && sn_footing_is_ground(&character->controller->footing))
        sn_press_trunk(&character->tethering->leaning, tug.change.y, tug.shift.y);
    character->tethering->load_torque = sn_load_torque(character->ragdoll, &cast->env, &character->figure);
}
