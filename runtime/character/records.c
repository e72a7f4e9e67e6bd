#include "character/records.h"
#include <sinew/physics/world.h>

sn_character *sn_character_to_change(sn_cast *cast, sn_character_id id, sn_error *error)
{
    sn_character *character = sn_find_character(cast, id);
    if (!character)
        sn_fail(error, "the character has been destroyed");
    else if (cast->env.stepping || sn_world_is_stepping(cast->env.world))
        sn_fail(error, "a character cannot be changed in the middle of a step");
    else
        return character;
    return NULL;
}

void sn_need_rig(sn_cast *cast, sn_character *character)
{
    const sn_character_def *def = &character->def;
    if (!character->rig)
        character->rig = sn_rig_acquire(&cast->rigs, cast->env.context, def->model, def->limb_overrides,
                                        def->limb_override_count);
}
