#include "character/ragdoll/landing.h"
#include "character/ragdoll/blows.h"

static const float RESTITUTION = 0.1f;
// For a person; they scale with the character's tempo.
static const float LEAST_SPEED = 1;      // m/s
static const float REBOUND_TIME = 0.15f; // s

void sn_watch_landing(sn_ragdoll *ragdoll, const sn_environment *env, const sn_figure *figure, sn_vec3 drift)
{
    sn_landing *landing = &ragdoll->settling.landing;
    const sn_footing *footing = &ragdoll->footing;
    landing->time_left -= env->dt;
    if (landing->time_left <= 0 || !sn_ragdoll_is_limp(ragdoll))
        *landing = (sn_landing){0};
    landing->parting = sn_vec3_dot(drift, footing->normal);
    if (sn_ragdoll_is_limp(ragdoll) && -landing->parting > LEAST_SPEED * sn_tempo(figure)) {
        landing->speed = sn_maxf(landing->speed, -landing->parting);
        landing->time_left = REBOUND_TIME * sn_tempo(figure);
    }
}

void sn_absorb_rebound(sn_ragdoll *ragdoll, const sn_environment *env)
{
    sn_landing *landing = &ragdoll->settling.landing;
    if (landing->time_left <= 0)
        return;
    if (!sn_ragdoll_is_limp(ragdoll) || sn_impulse_since_step(ragdoll, env) > 0) {
        *landing = (sn_landing){0};
        return;
    }
    float restitution = sn_maxf(RESTITUTION, sn_body_describe(env->world, ragdoll->footing.body).restitution);
    float excess = landing->parting - restitution * landing->speed;
    for (int i = 0; excess > 0 && i < ragdoll->count; i++)
        sn_body_add_velocity(env->world, ragdoll->limbs[i].body,
                             sn_vec3_scale(ragdoll->footing.normal, -excess), SN_VEC3_ZERO, NULL);
}
