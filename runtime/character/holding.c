#include "character/holding.h"
#include "character/balancing.h"
#include "character/common/upright.h"
#include "character/ragdoll/bodies.h"
#include "character/ragdoll/tether.h"
#include <sinew/animation/ik.h>
#include <sinew/physics/inspect.h>

static const float HEAVIEST = 0.7f;              // of its own mass
static const float PINCH = 0.005f;               // of its height
static const float HOISTING_TIME = 0.4f;         // seconds, for a person
static const float AHEAD = 0.19f, ABOVE = 0.14f; // of its height, from the hips to the hands

typedef struct backing_search {
    const sn_world *world;
    sn_handle holder;
    bool is_backed;
} backing_search;

static void note_backing(void *user, const sn_contact_info *contact)
{
    backing_search *search = user;
    sn_handle owner = sn_owner_character(sn_body_owner(search->world, contact->b)).handle;
    for (uint32_t i = 0; i < contact->point_count && !sn_handle_equal(owner, search->holder); i++)
        search->is_backed |= contact->points[i].force > 0;
}

static bool is_sunk_in(const sn_world *world, sn_body_id limb, sn_body_id body, float depth)
{
    sn_contact_plane plane;
    return sn_body_is_alive(world, limb) &&
           sn_shape_contact_planes(sn_body_shape(world, limb), sn_body_transform(world, limb),
                                   sn_body_shape(world, body), sn_body_transform(world, body), 0, &plane,
                                   1) > 0 &&
           plane.separation < -depth;
}

void sn_guard_against(const sn_cast *cast, const sn_character *character, sn_body_id body, bool guards)
{
    sn_world *world = cast->env.world;
    if (!character->ragdoll || !sn_body_is_alive(world, body))
        return;
    // A hitbox pushes with any force, which would kick along what it can hardly move.
    guards &= sn_body_mass(world, body) < HEAVIEST * character->def.mass;
    // It would also press the body into whatever is behind that, so one that has failed to move it gives way.
    // In a get-up it stays so until it is clear, or it would expel the body through its back.
    backing_search search = {world, character->id.handle, sn_is_rising(character)};
    if (guards && !search.is_backed)
        sn_body_visit_contacts(world, body, note_backing, &search);
    for (int i = 0; i < character->ragdoll->count; i++) {
        sn_body_id limb = character->ragdoll->limbs[i].body;
        bool pinches = search.is_backed && is_sunk_in(world, limb, body, PINCH * character->figure.height);
        SN_ON_BODY(&cast->env, limb, sn_body_admit(world, limb, body, guards && !pinches, sn_refusal));
    }
}

// Null if it holds nothing, or the world.
static sn_body_id held_by(const sn_cast *cast, const sn_character *character, int hand)
{
    int limb = hand < 0 ? 0 : sn_rig_limb_of(character->rig, hand);
    sn_tie ties[SN_MAX_TIES];
    bool holds = (character->ragdoll->lent >> limb & 1) &&
                 sn_find_ties(&cast->env, &character->figure, character->ragdoll->limbs[limb].body, ties) > 0;
    return holds ? ties[0].other : (sn_body_id){SN_HANDLE_NULL};
}

typedef struct prop_search {
    const sn_world *world;
    bool is_propped;
} prop_search;

static void note_prop(void *user, const sn_contact_info *contact)
{
    prop_search *search = user;
    for (uint32_t i = 0; i < contact->point_count && sn_body_owner(search->world, contact->b) == 0; i++)
        search->is_propped |= contact->points[i].force > 0 && fabsf(contact->normal.y) > 0.5f;
}

// In both hands, light enough, and not on the ground or on wheels.
static bool bears_load(const sn_cast *cast, const sn_character *character)
{
    const sn_humanoid_arm *arms = character->def.model->humanoid.arms;
    sn_body_id body = held_by(cast, character, arms[SN_LEFT].hand);
    if (sn_handle_is_null(body.handle) ||
        !sn_handle_equal(body.handle, held_by(cast, character, arms[SN_RIGHT].hand).handle))
        return false;
    sn_links links = sn_find_links(character->ragdoll, &cast->env, &character->figure);
    prop_search search = {cast->env.world};
    for (int i = 0; i < links.count; i++)
        sn_body_visit_contacts(cast->env.world, links.bodies[i], note_prop, &search);
    return !links.is_fixed && links.mass < HEAVIEST * character->def.mass && !search.is_propped;
}

void sn_hoist_load(const sn_cast *cast, sn_character *character)
{
    sn_figure *figure = &character->figure;
    const sn_humanoid *body = &figure->model->humanoid;
    if (!character->ragdoll->lent || !body->found) {
        character->hoist = 0;
        return;
    }
    character->hoist = sn_approach(character->hoist, bears_load(cast, character) ? 1 : 0,
                                   cast->env.dt / (HOISTING_TIME * sn_tempo(figure)));
    if (character->hoist == 0)
        return;
    sn_pose *pose = &figure->pose;
    float size = figure->height / figure->scale;
    sn_vec3 hips = sn_vec3_lerp(sn_pose_position(pose, body->legs[SN_LEFT].thigh),
                                sn_pose_position(pose, body->legs[SN_RIGHT].thigh), 0.5f);
    sn_vec3 shoulders[2], held[2];
    float lower = INFINITY;
    for (int side = 0; side < 2; side++) {
        const sn_humanoid_arm *arm = &body->arms[side];
        shoulders[side] = sn_pose_position(pose, arm->upper_arm);
        held[side] =
            sn_body_transform(cast->env.world,
                              character->ragdoll->limbs[sn_rig_limb_of(character->rig, arm->hand)].body)
                .position;
        lower = sn_minf(lower, sn_pose_position(pose, arm->hand).y);
    }
    // By the trunk's own axes, which tip as it gets up.
    sn_vec3 up = sn_vec3_normalize(sn_vec3_sub(sn_vec3_lerp(shoulders[0], shoulders[1], 0.5f), hips));
    sn_vec3 left = sn_vec3_normalize(sn_vec3_sub(shoulders[SN_LEFT], shoulders[SN_RIGHT]));
    sn_vec3 ahead = sn_vec3_cross(left, up);
    sn_vec3 middle = sn_vec3_add_scaled(sn_vec3_add_scaled(hips, up, ABOVE * size), ahead, AHEAD * size);
    float width = sn_vec3_distance(held[0], held[1]) / figure->scale;
    float need = sn_clampf((hips.y + ABOVE * size - lower) / (0.3f * ABOVE * size), 0, 1);
    for (int side = 0; side < 2; side++) {
        sn_two_bone_ik ik = sn_default_two_bone_ik();
        ik.root = body->arms[side].upper_arm;
        ik.middle = body->arms[side].forearm;
        ik.tip = body->arms[side].hand;
        ik.target = sn_vec3_add_scaled(middle, left, (side == SN_LEFT ? 0.5f : -0.5f) * width);
        ik.bend_hint = sn_vec3_negate(ahead);
        ik.weight = need * sn_smoothstep(character->hoist);
        sn_solve_two_bone_ik(&ik, pose);
    }
    sn_pose_update(pose);
}
