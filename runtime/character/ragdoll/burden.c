#include "character/ragdoll/burden.h"
#include "character/ragdoll/tether.h"
#include <sinew/character/cast.h>
#include <sinew/physics/inspect.h>

static const float LIFT = 15;          // N for each kilogram of its own: half as much again as its weight
static const float USUAL_GRAVITY = 10; // m/s^2
static const float SLIDING_SHARE =
    0.3f; // of its strength: the most weight that it can pull itself from under

float sn_lifting_strength(const sn_figure *figure)
{
    return LIFT * figure->mass;
}

typedef struct weighing {
    const sn_environment *env;
    const sn_figure *figure;
    float all, too_heavy; // newtons, downwards
    const sn_links *held;
} weighing;

static bool is_loose(const sn_world *world, sn_body_id body)
{
    return sn_body_get_type(world, body) == SN_BODY_DYNAMIC &&
           !sn_owner_is_capsule(sn_body_owner(world, body));
}

// The figure's own limbs weigh nothing.
static float weight_of(const weighing *scales, const sn_contact_info *contact)
{
    const sn_world *world = scales->env->world;
    if (contact->normal.y >= 0 || !is_loose(world, contact->b) ||
        sn_handle_equal(sn_owner_character(sn_body_owner(world, contact->b)).handle,
                        scales->figure->identity.character.handle))
        return 0;
    float weight = 0;
    for (uint32_t i = 0; i < contact->point_count; i++)
        weight -= contact->normal.y * contact->points[i].force;
    return weight;
}

static void weigh_on_body(void *user, const sn_contact_info *contact)
{
    weighing *scales = user;
    scales->all += weight_of(scales, contact);
}

bool sn_is_too_heavy(const sn_environment *env, const sn_figure *figure, sn_body_id body)
{
    if (!is_loose(env->world, body))
        return false;
    weighing scales = {env, figure, USUAL_GRAVITY * sn_body_mass(env->world, body)};
    sn_body_visit_contacts(env->world, body, weigh_on_body, &scales);
    return 0.5f * scales.all > sn_lifting_strength(figure);
}

static void weigh_on_limb(void *user, const sn_contact_info *contact)
{
    weighing *scales = user;
    float weight = weight_of(scales, contact);
    if (weight > 0 && sn_is_too_heavy(scales->env, scales->figure, contact->b))
        scales->too_heavy += weight;
    else if (sn_is_linked(scales->held, contact->b)) // it is pressed on by the grip, more than by its weight
        return;
    scales->all += weight;
}

// Contact forces count a whole heap, and only its share of a beam or a lid that rests on something else too.
static weighing weigh(const sn_ragdoll *ragdoll, const sn_environment *env, const sn_figure *figure)
{
    sn_links held = sn_find_links(ragdoll, env, figure);
    weighing scales = {env, figure, .held = &held};
    for (int i = 0; i < ragdoll->count; i++)
        sn_body_visit_contacts(env->world, ragdoll->limbs[i].body, weigh_on_limb, &scales);
    return scales;
}

float sn_weight_on_limbs(const sn_ragdoll *ragdoll, const sn_environment *env, const sn_figure *figure)
{
    return weigh(ragdoll, env, figure).all;
}

bool sn_is_pinned(const sn_ragdoll *ragdoll, const sn_environment *env, const sn_figure *figure)
{
    weighing scales = weigh(ragdoll, env, figure);
    float strength = sn_lifting_strength(figure);
    return scales.all > strength || scales.too_heavy > SLIDING_SHARE * strength;
}
