#include "character/ragdoll/tether.h"
#include "character/common/upright.h"
#include "character/ragdoll/bodies.h"
#include "character/rig/roles.h"
#include <sinew/character/cast.h>
#include <sinew/physics/inspect.h>

static const float LIGHT_SHARE = 0.05f; // of the character's mass
static const float ANCHOR_GYRATION = 5; // of its height: so much inertia that no pull turns an anchor

static bool is_own(const sn_environment *env, const sn_figure *figure, sn_body_id body)
{
    return sn_handle_equal(sn_owner_character(sn_body_owner(env->world, body)).handle,
                           figure->identity.character.handle);
}

int sn_find_ties(const sn_environment *env, const sn_figure *figure, sn_body_id body,
                 sn_tie ties[SN_MAX_TIES])
{
    sn_joint_id joints[SN_MAX_TIES];
    int joint_count = sn_mini((int)sn_body_joints(env->world, body, joints, SN_MAX_TIES), SN_MAX_TIES),
        count = 0;
    for (int i = 0; i < joint_count; i++) {
        sn_joint_def def = sn_joint_describe(env->world, joints[i]);
        bool is_a = sn_handle_equal(def.a.handle, body.handle);
        if (!is_own(env, figure, is_a ? def.b : def.a))
            ties[count++] = (sn_tie){joints[i], is_a ? def.b : def.a, is_a};
    }
    return count;
}

bool sn_is_linked(const sn_links *links, sn_body_id body)
{
    for (int i = 0; i < links->count; i++)
        if (sn_handle_equal(links->bodies[i].handle, body.handle))
            return true;
    return false;
}

static void add_neighbours(sn_links *links, const sn_environment *env, const sn_figure *figure,
                           sn_body_id body)
{
    sn_tie ties[SN_MAX_TIES];
    for (int i = sn_find_ties(env, figure, body, ties) - 1; i >= 0; i--) {
        sn_body_id other = ties[i].other;
        if (sn_is_linked(links, other))
            continue;
        if (links->count == SN_MAX_LINKS || !sn_body_is_alive(env->world, other) ||
            sn_body_get_type(env->world, other) != SN_BODY_DYNAMIC) {
            links->is_fixed = true;
            continue;
        }
        links->mass += sn_body_mass(env->world, other);
        links->bodies[links->count++] = other;
    }
}

// Follows the joints outwards from a limb, as along a rope, until it has found this mass.
static void follow_links(sn_links *links, const sn_environment *env, const sn_figure *figure, sn_body_id limb,
                         float enough)
{
    int next = links->count;
    add_neighbours(links, env, figure, limb);
    for (; next < links->count && links->mass <= enough; next++)
        add_neighbours(links, env, figure, links->bodies[next]);
}

sn_links sn_find_links(const sn_ragdoll *ragdoll, const sn_environment *env, const sn_figure *figure)
{
    sn_links links = {0};
    for (int i = 0; i < ragdoll->count; i++)
        follow_links(&links, env, figure, ragdoll->limbs[i].body, INFINITY);
    return links;
}

bool sn_is_portable(const sn_ragdoll *ragdoll, const sn_environment *env, const sn_figure *figure,
                    sn_body_id body)
{
    sn_links links = sn_find_links(ragdoll, env, figure);
    return sn_is_linked(&links, body) && !links.is_fixed &&
           sn_body_mass(env->world, body) <= SN_TOO_HEAVY * figure->mass;
}

typedef struct link_search {
    sn_links links;
    bool is_met;
} link_search;

static void note_link(void *user, const sn_contact_info *contact)
{
    link_search *search = user;
    search->is_met |= sn_is_linked(&search->links, contact->b);
}

bool sn_meets_links(const sn_ragdoll *ragdoll, const sn_environment *env, const sn_figure *figure,
                    sn_body_id body)
{
    link_search search = {sn_find_links(ragdoll, env, figure)};
    sn_body_visit_contacts(env->world, body, note_link, &search);
    return search.is_met;
}

static bool is_held_fast(const sn_environment *env, const sn_figure *figure, sn_body_id limb, float share)
{
    sn_links links = {0};
    follow_links(&links, env, figure, limb, share * figure->mass);
    return links.is_fixed || links.mass > share * figure->mass;
}

bool sn_is_held_fast(const sn_ragdoll *ragdoll, const sn_environment *env, const sn_figure *figure,
                     float share)
{
    for (int i = 0; i < ragdoll->count; i++)
        if (is_held_fast(env, figure, ragdoll->limbs[i].body, share))
            return true;
    return false;
}

typedef struct press_search {
    const sn_environment *env;
    const sn_figure *figure;
    sn_links links;
    sn_vec3 force; // of the links on the figure
    bool meets_others;
} press_search;

static void note_press(void *user, const sn_contact_info *contact)
{
    press_search *search = user;
    if (!is_own(search->env, search->figure, contact->b)) {
        search->meets_others |= !sn_is_linked(&search->links, contact->b);
        return;
    }
    for (uint32_t i = 0; i < contact->point_count; i++)
        search->force = sn_vec3_add_scaled(search->force, contact->normal, -contact->points[i].force);
}

static float beyond_weight(sn_vec3 force, float weight)
{
    return sn_vec3_length(sn_raised(force, sn_clampf(-force.y, 0, weight)));
}

float sn_pull_of_links(const sn_ragdoll *ragdoll, const sn_environment *env, const sn_figure *figure,
                       sn_vec3 *momentum)
{
    press_search search = {env, figure, sn_find_links(ragdoll, env, figure)};
    sn_vec3 before = *momentum;
    *momentum = SN_VEC3_ZERO;
    if (search.links.count == 0)
        return 0;
    for (int i = 0; i < search.links.count; i++) {
        sn_body_id body = search.links.bodies[i];
        sn_body_visit_contacts(env->world, body, note_press, &search);
        *momentum =
            sn_vec3_add_scaled(*momentum, sn_body_velocity(env->world, body), sn_body_mass(env->world, body));
    }
    sn_vec3 pull = SN_VEC3_ZERO;
    for (int limb = 0; limb < ragdoll->count; limb++) {
        if (search.meets_others && sn_is_lower_leg(figure->model, ragdoll->rig->limbs[limb].joint))
            continue; // a ski passes on the push of the ground
        sn_tie ties[SN_MAX_TIES];
        for (int i = sn_find_ties(env, figure, ragdoll->limbs[limb].body, ties) - 1; i >= 0; i--)
            pull = sn_vec3_add_scaled(pull, sn_joint_get_state(env->world, ties[i].joint).force,
                                      ties[i].is_a ? 1 : -1);
    }
    // A pack that is strapped tight, or that bounces, passes on no force from outside.
    sn_vec3 outside =
        sn_vec3_add_scaled(sn_vec3_add(pull, search.force), sn_vec3_sub(*momentum, before), 1 / env->dt);
    float weight = search.links.mass * fabsf(env->gravity.y);
    return sn_minf(beyond_weight(pull, weight), beyond_weight(outside, weight));
}

uint64_t sn_find_anchors(const sn_ragdoll *ragdoll, const sn_environment *env, const sn_figure *figure)
{
    uint64_t anchors = 0;
    for (int i = 0; !sn_ragdoll_is_whole(ragdoll) && i < ragdoll->count; i++) {
        if (!is_held_fast(env, figure, ragdoll->limbs[i].body, LIGHT_SHARE))
            continue;
        int limb = i;
        while (sn_limb_is_free(ragdoll, limb))
            limb = ragdoll->rig->limbs[limb].parent;
        anchors |= (uint64_t)1 << limb;
    }
    return anchors;
}

void sn_set_anchors(sn_ragdoll *ragdoll, const sn_environment *env, const sn_figure *figure, uint64_t anchors,
                    uint64_t led)
{
    led &= anchors;
    if (anchors == ragdoll->anchors && led == ragdoll->led)
        return;
    float mass = 0;
    for (int i = 0; i < ragdoll->count; i++)
        mass += sn_limb_is_free(ragdoll, i) ? 0 : ragdoll->limbs[i].mass;
    for (int i = 0; i < ragdoll->count; i++) {
        sn_limb *limb = &ragdoll->limbs[i];
        bool is_anchor = anchors >> i & 1, was_anchor = ragdoll->anchors >> i & 1;
        if (!is_anchor && !was_anchor)
            continue;
        sn_body_def def = sn_body_describe(env->world, limb->body);
        if (!was_anchor)
            limb->own_inertia = def.min_inertia;
        float gyration = ANCHOR_GYRATION * figure->height;
        def.type = is_anchor ? SN_BODY_DYNAMIC : SN_BODY_KINEMATIC;
        bool is_braced = (anchors & ~led) >> i & 1;
        def.mass = is_braced ? mass / (float)__builtin_popcountll(anchors & ~led) : limb->mass;
        def.min_inertia = is_braced ? def.mass * gyration * gyration : limb->own_inertia;
        def.gravity_scale = 0;
        def.velocity = def.angular_velocity = SN_VEC3_ZERO;
        sn_change_body(env, limb->body, &def);
    }
    ragdoll->anchors = anchors;
    ragdoll->led = led;
}

void sn_drive_anchors(sn_ragdoll *ragdoll, const sn_environment *env, float gravity)
{
    // The mean of the speeds that gravity has added by the end of each substep.
    float fall = 0.5f * gravity * env->dt * (1 + 1 / (float)env->substeps);
    for (uint64_t left = ragdoll->anchors; left; left &= left - 1) {
        sn_limb *limb = &ragdoll->limbs[__builtin_ctzll(left)];
        sn_send_limb(limb, env, sn_body_transform(env->world, limb->body), fall);
        SN_ON_BODY(env, limb->body,
                   sn_body_apply_force(env->world, limb->body,
                                       sn_v3(0, gravity * sn_body_mass(env->world, limb->body), 0), NULL,
                                       sn_refusal));
        limb->velocity = sn_raised(sn_body_velocity(env->world, limb->body), gravity * env->dt);
    }
}

static float force_of(const sn_contact_info *contact)
{
    float force = 0;
    for (uint32_t i = 0; i < contact->point_count; i++)
        force += contact->points[i].force;
    return force;
}

typedef struct push_search {
    const sn_environment *env;
    const sn_figure *figure;
    sn_links links;
    sn_vec3 force;          // on the hitboxes
    float backing_force;    // N: the greatest with which anything else meets what they press
    sn_vec3 backing_motion; // m/s: of that thing, if there is one
} push_search;

static void note_backing(void *user, const sn_contact_info *contact)
{
    push_search *search = user;
    if (is_own(search->env, search->figure, contact->b) || force_of(contact) <= search->backing_force)
        return;
    search->backing_force = force_of(contact);
    search->backing_motion = sn_body_velocity(search->env->world, contact->b);
}

static void add_push(void *user, const sn_contact_info *contact)
{
    push_search *search = user;
    search->force = sn_vec3_add_scaled(search->force, contact->normal, force_of(contact));
    if (force_of(contact) > 0)
        sn_body_visit_contacts(search->env->world, contact->b, note_backing, search);
}

static void note_anchor_press(void *user, const sn_contact_info *contact)
{
    push_search *search = user;
    if (force_of(contact) > 0 && sn_is_linked(&search->links, contact->b))
        sn_body_visit_contacts(search->env->world, contact->b, note_backing, search);
}

// What it holds pushes back on its hitboxes. Were that lost, it could lift itself by a load on its own lap.
static sn_tug add_hitboxes(sn_tug tug, const sn_ragdoll *ragdoll, const sn_environment *env,
                           const sn_figure *figure, float mass)
{
    push_search search = {env, figure, sn_find_links(ragdoll, env, figure)};
    for (uint64_t left = ragdoll->anchors; left; left &= left - 1)
        sn_body_visit_contacts(env->world, ragdoll->limbs[__builtin_ctzll(left)].body, note_anchor_press,
                               &search);
    bool is_jammed = search.backing_force > 0;
    for (int i = 0; i < ragdoll->count; i++)
        if (!sn_limb_is_free(ragdoll, i) && !(ragdoll->anchors >> i & 1))
            sn_body_visit_contacts(env->world, ragdoll->limbs[i].body, add_push, &search);
    // A hitbox does not yield, so its force on a load that is jammed, against a wall or between limbs, has no
    // bound. A real contact pushes only until the closing stops.
    sn_vec3 push = sn_vec3_scale(search.force, env->dt / mass), way = sn_vec3_normalize(push);
    sn_vec3 closing = sn_vec3_sub(search.backing_motion, figure->velocity);
    float most = sn_maxf(sn_maxf(sn_vec3_dot(closing, way), 0) - sn_vec3_dot(tug.change, way), 0);
    is_jammed |= sn_vec3_length(push) > most;
    push = sn_vec3_clamp_length(push, most);
    tug = (sn_tug){sn_vec3_add(tug.change, push), sn_vec3_add_scaled(tug.shift, push, 0.5f * env->dt)};
    // A jammed load also forces the anchors out of itself. That moves the character, but only stops its
    // speed.
    if (is_jammed)
        tug.change =
            sn_vec3_clamp_length(tug.change, sn_maxf(sn_vec3_dot(closing, sn_vec3_normalize(tug.change)), 0));
    return tug;
}

sn_tug sn_read_anchors(const sn_ragdoll *ragdoll, const sn_environment *env, const sn_figure *figure)
{
    sn_tug tug = {0};
    float mass = 0;
    uint64_t braced = ragdoll->anchors & ~ragdoll->led;
    for (uint64_t left = braced; left; left &= left - 1) {
        const sn_limb *limb = &ragdoll->limbs[__builtin_ctzll(left)];
        float share = 1 / (float)__builtin_popcountll(braced);
        if (!sn_body_is_awake(env->world, limb->body))
            continue;
        mass = sn_body_mass(env->world, limb->body) / share;
        tug.change = sn_vec3_add_scaled(
            tug.change, sn_vec3_sub(sn_body_velocity(env->world, limb->body), limb->velocity), share);
        tug.shift = sn_vec3_add_scaled(
            tug.shift, sn_vec3_sub(sn_body_transform(env->world, limb->body).position, limb->target.position),
            share);
    }
    return mass > 0 ? add_hitboxes(tug, ragdoll, env, figure, mass) : tug;
}

sn_vec3 sn_load_torque(const sn_ragdoll *ragdoll, const sn_environment *env, const sn_figure *figure)
{
    sn_vec3 torque = SN_VEC3_ZERO;
    for (int limb = 0; limb < ragdoll->count; limb++) {
        sn_tie ties[SN_MAX_TIES];
        for (int i = sn_find_ties(env, figure, ragdoll->limbs[limb].body, ties) - 1; i >= 0; i--) {
            sn_joint_state state = sn_joint_get_state(env->world, ties[i].joint);
            sn_vec3 force = ties[i].is_a ? state.force : sn_vec3_negate(state.force);
            sn_vec3 arm = sn_vec3_sub((ties[i].is_a ? state.frame_a : state.frame_b).position,
                                      figure->transform.position);
            torque = sn_vec3_add(torque, sn_vec3_cross(arm, sn_v3(0, force.y, 0)));
        }
    }
    return torque;
}

sn_vec3 sn_posed_anchors(const sn_ragdoll *ragdoll, const sn_figure *figure)
{
    sn_vec3 middle = SN_VEC3_ZERO;
    float count = 0;
    for (uint64_t left = ragdoll->anchors; left; left &= left - 1)
        middle =
            sn_vec3_lerp(middle, sn_posed_limb(ragdoll, figure, __builtin_ctzll(left)).position, 1 / ++count);
    return middle;
}
