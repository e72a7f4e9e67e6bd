#include "character/wearing.h"
#include "character/handoff.h"

int sn_strap_limb(const sn_character *character, int joint)
{
    const sn_rig *rig = character->rig;
    const sn_humanoid *body = &character->def.model->humanoid;
    int limb = sn_rig_limb_of(rig, joint), parent = rig->limbs[limb].parent;
    if (sn_limb_is_trunk(rig, limb) || (body->found && limb == sn_rig_limb_of(rig, body->head)))
        return limb;
    return body->found && rig->limbs[limb].joint == joint && sn_limb_is_trunk(rig, parent) ? parent : -1;
}

static void pass_capsule_through(sn_cast *cast, const sn_character *character, const sn_character *other,
                                 bool passes)
{
    if (!sn_has_capsule(character))
        return;
    if (sn_has_capsule(other))
        sn_set_passing(&cast->env, character->controller->body, other->controller->body, passes);
    for (int i = 0; other->ragdoll && i < other->ragdoll->count; i++) {
        sn_body_id capsule = character->controller->body, limb = other->ragdoll->limbs[i].body;
        if (passes)
            sn_set_passing(&cast->env, capsule, limb, true);
        else
            sn_begin_parting(&cast->env, (sn_parting){limb, capsule, other->ragdoll->limbs[0].body});
    }
}

void sn_merge_capsules(sn_cast *cast, const sn_character *holder, const sn_character *other,
                       sn_merger *merger, bool merges)
{
    const sn_character *sides[2] = {holder, other};
    sn_merger now = {0};
    bool is_same = true;
    for (int i = 0; i < 2; i++) {
        if (merges && sn_has_capsule(sides[i]))
            now.capsules[i] = sides[i]->controller->body;
        if (merges)
            now.first_limbs[i] = sides[i]->ragdoll->limbs[0].body;
        is_same &= sn_handle_equal(now.capsules[i].handle, merger->capsules[i].handle) &&
                   sn_handle_equal(now.first_limbs[i].handle, merger->first_limbs[i].handle);
    }
    *merger = now;
    for (int i = 0; i < 2 && !is_same; i++)
        pass_capsule_through(cast, sides[i], sides[!i], merges);
}
