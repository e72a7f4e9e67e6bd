#include "character/landing.h"

#include "character/blows.h"

static const float RESTITUTION = 0.1f;
// For a person; they scale with the character's tempo.
static const float LEAST_SPEED = 1;      // m/s
static const float REBOUND_TIME = 0.15f; // s

void sn_watch_landing(const sn_cast *cast, const sn_character *character, sn_vec3 drift, sn_landing *landing)
{
    const sn_footing *footing = &character->limbs->footing;
    landing->time_left -= cast->dt;
    if (landing->time_left <= 0 || !sn_is_limp(character))
        *landing = (sn_landing){0};
    landing->parting = sn_vec3_dot(drift, footing->normal);
    if (sn_is_limp(character) && -landing->parting > LEAST_SPEED * sn_tempo(character)) {
        landing->speed = sn_maxf(landing->speed, -landing->parting);
        landing->time_left = REBOUND_TIME * sn_tempo(character);
    }
}

void sn_absorb_rebound(sn_cast *cast, const sn_character *character, sn_landing *landing)
{
    const sn_limbs *limbs = character->limbs;
    if (landing->time_left <= 0)
        return;
    if (!sn_is_limp(character) || sn_impulse_since_step(cast, limbs) > 0) {
        *landing = (sn_landing){0};
        return;
    }
    float restitution = sn_maxf(RESTITUTION, sn_body_describe(cast->world, limbs->footing.body).restitution);
    float excess = landing->parting - restitution * landing->speed;
    for (int i = 0; excess > 0 && i < limbs->count; i++)
        sn_body_add_velocity(cast->world, limbs->items[i].body, sn_vec3_scale(limbs->footing.normal, -excess),
                             SN_VEC3_ZERO, NULL);
}
