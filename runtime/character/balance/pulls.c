#include "character/balance/pulls.h"
#include "character/common/upright.h"
#include "character/ragdoll/leash.h"
#include "character/ragdoll/tether.h"
#include <sinew/character/cast.h>

static const float UNDERFOOT = 0.7f; // the least Y of the normal of what a foot stands on

static void add_pull(sn_senses *senses, sn_vec3 force, sn_vec3 point)
{
    senses->pull = sn_vec3_add(senses->pull, force);
    senses->pull_torque =
        sn_vec3_add(senses->pull_torque, sn_vec3_cross(sn_vec3_sub(point, senses->center), force));
}

static bool is_one_thing(const sn_world *world, sn_body_id a, sn_body_id b)
{
    sn_handle owner = sn_owner_character(sn_body_owner(world, a)).handle;
    return !sn_handle_is_null(a.handle) &&
           (sn_handle_equal(a.handle, b.handle) ||
            (!sn_handle_is_null(owner) &&
             sn_handle_equal(owner, sn_owner_character(sn_body_owner(world, b)).handle)));
}

// It stands on a pinned foot as on any other, so what holds that is ground, and no pull.
static sn_vec3 pull_of_tie(sn_senses *senses, const sn_figure *figure, int limb, sn_vec3 force)
{
    for (int side = 0; side < 2 && senses->anatomy->has_legs && senses->ground.is_touching; side++) {
        sn_foot_sense *foot = &senses->feet[side];
        if (limb != senses->anatomy->legs[side].end)
            continue;
        sn_leashes leashes = sn_find_leashes(senses->ragdoll, senses->env, figure);
        foot->is_pinned = sn_is_tied_fast(&leashes, figure, limb);
        if (!foot->is_pinned) // nor does it hang from what its foot treads on
            return sn_raised(sn_flat(force), sn_minf(force.y, 0));
        if (!foot->ground.is_touching) {
            foot->ground = senses->ground;
            foot->ground.load = 0;
        }
        float borne = sn_maxf(force.y, -foot->ground.load);
        foot->ground.load += borne;
        senses->ground.load += borne;
        return SN_VEC3_ZERO;
    }
    return force;
}

static void sense_ties(sn_senses *senses, const sn_figure *figure)
{
    sn_body_id held[2] = {{SN_HANDLE_NULL}, {SN_HANDLE_NULL}};
    for (int limb = 0; limb < senses->ragdoll->count; limb++) {
        sn_tie ties[SN_MAX_TIES];
        for (int i = sn_find_ties(senses->env, figure, senses->ragdoll->limbs[limb].body, ties) - 1; i >= 0;
             i--) {
            sn_joint_state state = sn_joint_get_state(senses->env->world, ties[i].joint);
            sn_vec3 point = (ties[i].is_a ? state.frame_a : state.frame_b).position;
            senses->tied_limbs |= (uint64_t)1 << limb;
            for (int side = 0; side < 2 && senses->anatomy->has_arms; side++)
                if (limb == senses->anatomy->arms[side].end)
                    held[side] = ties[i].other;
            sn_vec3 force = ties[i].is_a ? state.force : sn_vec3_negate(state.force);
            add_pull(senses, pull_of_tie(senses, figure, limb, force), point);
            if (sn_limb_is_trunk(senses->ragdoll->rig, limb) || limb == senses->anatomy->head) {
                sn_vec3 torque = ties[i].is_a ? state.torque : sn_vec3_negate(state.torque);
                senses->pull_torque = sn_vec3_add(senses->pull_torque, torque);
                senses->load.wearer = limb;
            }
        }
    }
    senses->load.is_in_both_hands = is_one_thing(senses->env->world, held[0], held[1]);
    senses->load.is_someone = sn_body_owner(senses->env->world, held[0]) != 0;
}

typedef struct touch_search {
    sn_senses *senses;
    const sn_links *links;
} touch_search;

static bool is_leaned_on(const sn_senses *senses, sn_body_id body, sn_vec3 normal)
{
    for (int i = 0; i < senses->ragdoll->count; i++)
        if (sn_handle_equal(senses->ragdoll->limbs[i].body.handle, body.handle))
            return !(senses->anatomy->foot_limbs >> i & 1) ||
                   fabsf(normal.y) < UNDERFOOT; // what is underfoot is ground
    return false;
}

// A load presses on its bearer as well as pulling: the two are a couple, and either alone would mislead.
static void note_touch(void *user, const sn_contact_info *contact)
{
    const touch_search *search = user;
    sn_senses *senses = search->senses;
    if (sn_is_linked(search->links, contact->b))
        return;
    bool is_on_bearer = is_leaned_on(senses, contact->b, contact->normal);
    for (uint32_t i = 0; i < contact->point_count; i++) {
        sn_vec3 force = sn_vec3_scale(contact->normal, contact->points[i].force);
        senses->load.is_against_it |= is_on_bearer && contact->points[i].force > 0;
        if (is_on_bearer)
            add_pull(senses, sn_vec3_negate(force), contact->points[i].position);
        else
            senses->load.propping += contact->points[i].force;
    }
}

static void weigh_load(sn_senses *senses, const sn_links *links)
{
    const sn_world *world = senses->env->world;
    sn_load *load = &senses->load;
    load->mass = links->mass;
    for (int i = 0; i < links->count; i++) {
        sn_body_id body = links->bodies[i];
        float mass = sn_body_mass(world, body);
        sn_vec3 offset = sn_vec3_sub(sn_body_center_of_mass(world, body), senses->center);
        sn_vec3 velocity = sn_vec3_sub(sn_body_velocity(world, body), senses->velocity);
        // A character that is not a whole ragdoll may be standing on its own feet, and they touch nothing.
        load->propping += mass * senses->gravity * fabsf(1 - sn_body_describe(world, body).gravity_scale);
        load->offset = sn_vec3_add_scaled(load->offset, offset, mass / load->mass);
        load->velocity = sn_vec3_add_scaled(load->velocity, velocity, mass / load->mass);
    }
}

void sn_sense_pulls(sn_senses *senses, const sn_figure *figure)
{
    senses->tied_limbs = 0;
    senses->is_held = senses->feet[0].is_pinned = senses->feet[1].is_pinned = false;
    senses->overlooked.count = 0;
    senses->pull = senses->pull_torque = SN_VEC3_ZERO;
    senses->load = (sn_load){.wearer = -1};
    sense_ties(senses, figure);
    if (!senses->tied_limbs)
        return;
    sn_links links = sn_find_links(senses->ragdoll, senses->env, figure);
    senses->is_held = sn_is_held_fast(senses->ragdoll, senses->env, figure, SN_BURDEN);
    senses->load.is_mounted =
        links.is_fixed && links.count > 0 && sn_body_owner(senses->env->world, links.bodies[0]) == 0;
    senses->load.is_stood_on = sn_is_linked(&links, senses->ground.body);
    bool stays = (senses->load.is_mounted || links.mass > SN_IMMOVABLE * senses->anatomy->mass);
    // It may be standing on what it holds, or about to land on it.
    if (senses->ground.is_touching ? !stays && !senses->load.is_stood_on : links.mass < senses->anatomy->mass)
        senses->overlooked = links;
    touch_search search = {senses, &links};
    float lift = sn_maxf(senses->pull.y, 0);
    for (int i = 0; i < links.count; i++)
        sn_body_visit_contacts(senses->env->world, links.bodies[i], note_touch, &search);
    senses->pull.y = sn_minf(senses->pull.y, lift); // to lie on a load is not to hang from it
    if (!links.is_fixed && links.mass > 0)
        weigh_load(senses, &links);
    if (senses->load.mass > 0 && senses->load.wearer < 0 && !senses->load.is_stood_on)
        senses->load.obstacles = links;
}
