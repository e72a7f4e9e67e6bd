// How a character is on its feet: its stance, the events that tell of it, and what overlays draw.
#include "character/balancing.h"
#include "character/common/upright.h"
#include "character/events.h"
#include "character/ragdoll/bodies.h"
#include "character/ragdoll/standing.h"

static bool is_lying(const sn_cast *cast, const sn_character *character)
{
    const sn_ragdoll *ragdoll = character->ragdoll;
    const sn_figure *figure = &character->figure;
    float height =
        sn_body_transform(cast->env.world, ragdoll->limbs[0].body).position.y - figure->transform.position.y;
    return ragdoll->settling.settled || (sn_footing_is_ground(&ragdoll->footing) &&
                                         height < 0.5f * sn_standing_hips_height(ragdoll->rig, figure) &&
                                         fabsf(figure->velocity.y) < sn_tempo(figure));
}

void sn_report_balance(sn_cast *cast, sn_character *character)
{
    sn_balance *balance = character->balance;
    if (!balance || !balance->is_engaged) {
        character->is_down =
            sn_ragdoll_is_whole(character->ragdoll) && (character->is_down || is_lying(cast, character));
        return;
    }
    character->is_down = false;
    character->ragdoll->settling = (sn_settling){0};
    if (balance->was_steady && !balance->stagger.is_steady)
        sn_queue_event(cast, character, (sn_character_event){.type = SN_CHARACTER_STAGGER});
    balance->was_steady = balance->stagger.is_steady;
    if (balance->stagger.outcome == SN_TOPPLED) {
        balance->stagger.outcome = SN_UNDECIDED;
        character->is_machine_ragdoll = false;
        sn_queue_event(cast, character, (sn_character_event){.type = SN_CHARACTER_FALL});
    }
}

sn_stance sn_character_stance(const sn_cast *cast, sn_character_id id)
{
    const sn_character *character = sn_find_character(cast, id);
    if (!character)
        return SN_STANCE_STEADY;
    if (sn_is_staggering(character))
        return character->balance->stagger.is_steady ? SN_STANCE_STEADY : SN_STANCE_STAGGERING;
    if (sn_ragdoll_is_whole(character->ragdoll))
        return character->is_down ? SN_STANCE_DOWN : SN_STANCE_FALLING;
    return sn_is_rising(character) ? SN_STANCE_RISING : SN_STANCE_STEADY;
}

sn_vec3 sn_character_center_of_mass(sn_cast *cast, sn_character_id id)
{
    sn_character *character = sn_find_character(cast, id);
    if (!character)
        return SN_VEC3_ZERO;
    if (sn_ragdoll_is_whole(character->ragdoll))
        return sn_ragdoll_center_of_mass(character->ragdoll, &cast->env, &character->figure);
    sn_need_rig(cast, character);
    return sn_posed_center_of_mass(character->rig, &character->figure);
}

sn_balance_report sn_character_get_balance_report(const sn_cast *cast, sn_character_id id)
{
    const sn_character *character = sn_find_character(cast, id);
    if (!character || !sn_is_staggering(character))
        return (sn_balance_report){0};
    const sn_stagger *stagger = &character->balance->stagger;
    const sn_stride *stride = &stagger->gait.legs[stagger->gait.legs[1].is_swinging];
    return (sn_balance_report){true,
                               stride->is_swinging,
                               stagger->center,
                               sn_raised(stagger->pendulum.capture, stagger->pendulum.floor),
                               stride->is_swinging ? stride->landing : SN_VEC3_ZERO,
                               stagger->assist.force,
                               stagger->assist.torque};
}
