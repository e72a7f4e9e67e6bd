#include "character/balance/ice.h"
#include "character/balance/senses.h"
#include <sinew/character/cast.h>
#include <sinew/physics/inspect.h>

typedef struct hardest_contact {
    const sn_world *world;
    float force;
    sn_body_id body;
} hardest_contact;

static void note_contact(void *user, const sn_contact_info *contact)
{
    hardest_contact *hardest = user;
    float force = 0;
    for (uint32_t i = 0; i < contact->point_count; i++)
        force += contact->points[i].force;
    if (force > hardest->force && !sn_body_owner(hardest->world, contact->b))
        *hardest = (hardest_contact){hardest->world, force, contact->b};
}

static float friction_against(const sn_world *world, sn_body_id limb, float otherwise)
{
    hardest_contact hardest = {world};
    sn_body_visit_contacts(world, limb, note_contact, &hardest);
    return hardest.force > 0 ? sn_body_describe(world, hardest.body).friction : otherwise;
}

void sn_suit_limbs_to_ice(sn_ragdoll *ragdoll, const sn_environment *env, bool slides, float ground)
{
    for (sn_limb *limb = ragdoll->limbs; limb < ragdoll->limbs + ragdoll->count; limb++) {
        float surface = slides ? friction_against(env->world, limb->body, ground) : INFINITY;
        if (surface >= SN_ICE && !limb->is_on_ice)
            continue;
        sn_body_def def = sn_body_describe(env->world, limb->body);
        if (!limb->is_on_ice || def.friction != limb->ice_friction) // or it has been given another since
            limb->own_friction = def.friction;
        limb->is_on_ice = surface < SN_ICE;
        limb->ice_friction = sn_minf(surface, limb->own_friction);
        float friction = limb->is_on_ice ? limb->ice_friction : limb->own_friction;
        if (friction == def.friction)
            continue;
        def.friction = friction;
        sn_change_body(env, limb->body, &def);
    }
}
