#include "character/balance/landing.h"
#include "character/common/upright.h"

static const float MOST_BEARING = 100; // m/s^2 that the legs' muscles can give the body
static const float MOST_WEAKNESS = 0.98f;
// For a person.
static const float DROPPING = 1;                // m/s
static const float HARMLESS = 3, CRIPPLING = 8; // m/s of overload
static const float JARRED_TIME = 1;             // seconds

void sn_feel_landing(sn_landing *landing, const sn_senses *senses, bool is_airborne)
{
    const sn_underfoot *ground = &senses->ground;
    float dt = senses->env->dt, tempo = senses->anatomy->tempo;
    landing->speed =
        landing->is_aloft && ground->is_touching ? sn_maxf(ground->velocity.y - landing->rise_speed, 0) : -1;
    landing->is_aloft =
        is_airborne && !ground->is_touching && (landing->is_aloft || senses->velocity.y < -DROPPING * tempo);

    float stopped = sn_minf(senses->velocity.y, ground->velocity.y) - landing->rise_speed;
    landing->overload *= sn_decay(dt, JARRED_TIME * tempo);
    if (ground->is_touching)
        landing->overload += sn_maxf(stopped - MOST_BEARING * dt, 0);
    landing->weakness =
        sn_clampf((landing->overload / tempo - HARMLESS) / (CRIPPLING - HARMLESS), 0, MOST_WEAKNESS);
    landing->rise_speed = senses->velocity.y;
}
